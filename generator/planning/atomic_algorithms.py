"""The algorithms of the atomics. Every one of them is exact and linearizable."""

from abc import abstractmethod
from dataclasses import dataclass

from ..catalog.instructions import Instruction
from .records import Algorithm, Function, Ladder

_ONCE = "Without a result, adjacent lanes that agree send one."


@dataclass(frozen=True)
class Native(Algorithm):
    method = "hardware"
    instruction: Instruction

    @property
    def reason(self) -> str:
        return f"One hardware instruction, {self.instruction.ptx}."


@dataclass(frozen=True)
class KeepingSubnormals(Native):
    @property
    def reason(self) -> str:
        flushes = "It flushes subnormals, so an operand below 2^-100 takes a compare-and-swap."
        return f"{super().reason} {flushes}"


@dataclass(frozen=True)
class Masked(Algorithm):
    instruction: Instruction

    @property
    def reason(self) -> str:
        ptx = self.instruction.ptx
        return f"One {ptx} on the enclosing word, padded so that its other bytes stay."


@dataclass(frozen=True)
class AndByMin(Algorithm):
    least: Instruction

    @property
    def reason(self) -> str:
        return f"One {self.least.ptx} with the operand's truth value. {_ONCE}"


@dataclass(frozen=True)
class OrByMin(Algorithm):
    least: Instruction

    @property
    def reason(self) -> str:
        return f"An exchange with 1 for a true operand, else a {self.least.ptx} with 1. {_ONCE}"


@dataclass(frozen=True)
class XorByInc(Algorithm):
    inc: Instruction
    least: Instruction

    @property
    def reason(self) -> str:
        inc, least = self.inc.ptx, self.least.ptx
        return f"An {inc} with the limit 1 for a true operand, else a {least} with 1."


@dataclass(frozen=True)
class Retry(Algorithm):
    method = "loop"
    forms_teams = True
    function: Function
    why: str = "No instruction does this"

    @property
    def reason(self) -> str:
        reads = " It only reads when nothing would change." * self.often_idle
        return f"{self.why}, so it is a retry loop in which contending lanes combine.{reads}"

    @property
    def often_idle(self) -> bool:
        """Whether many updates change nothing. With the few bits of an fp8, many round away."""
        type_, operation = self.function.type, self.function.operation
        rounds_away = (type_.kind, type_.size) == ("float", 1) and not self.function.expression
        return operation.settles or rounds_away


@dataclass(frozen=True)
class Extreme(Algorithm):
    """A float's min, max, fmin, fmax or absmax. Each subclass has its own shortcut."""

    method = "loop"
    function: Function
    instruction: Instruction

    @property
    def negative(self) -> bool:
        """The sign of the numbers that win."""
        return self.function.operation.name in ("min", "fmin")

    @property
    def reason(self) -> str:
        return (
            "A retry loop, which only reads when nothing would change. Without a result or an "
            f"order, lanes merge first, and {self.shortcut}."
        )

    @property
    @abstractmethod
    def shortcut(self) -> str: ...


@dataclass(frozen=True)
class AwayFromZero(Extreme):
    @property
    def shortcut(self) -> str:
        sign = "negative" if self.negative else "non-negative"
        return f"one {self.instruction.ptx} serves where the cell and the operand are {sign}"


@dataclass(frozen=True)
class ByMagnitudes(Extreme):
    @property
    def shortcut(self) -> str:
        return f"one {self.instruction.ptx} serves once the cell has lost its sign"


@dataclass(frozen=True)
class OverNans(Extreme):
    unsigned: Instruction

    @property
    def shortcut(self) -> str:
        return f"one {self.instruction.ptx} or {self.unsigned.ptx} serves unless the cell is a NaN"


@dataclass(frozen=True)
class WholeVector(Algorithm):
    method = "hardware"
    instruction: Instruction
    # The instruction flushes subnormals, so it only takes operands for which that is harmless.
    guarded: bool

    @property
    def shown(self) -> tuple[str, ...]:
        return (self.instruction.ptx.format(4),)

    @property
    def reason(self) -> str:
        tiny = (
            " It flushes subnormals, so an operand with a part below 2^-100 goes by halves, and "
            "that half part by part. A part of +0 then costs a read, and one of -0 nothing."
        )
        return f"One hardware instruction, {self.shown[0]}.{tiny * self.guarded}"


@dataclass(frozen=True)
class EachPart(Algorithm):
    """A vector's parts, one after another, by instructions."""

    by_parts = True
    part_ladder: Ladder

    @property
    def reason(self) -> str:
        return f"Part by part. {self.part_ladder[0].reason}"

    @property
    def instructions(self) -> list[Instruction]:
        return [each for step in self.part_ladder for each in step.instructions]


@dataclass(frozen=True)
class EachPartLooping(EachPart):
    method = "loop"


@dataclass(frozen=True)
class Basic(Algorithm):
    """One of the operations that every type has. They are plain C++, so nothing prints this."""

    method = "hardware"

    @property
    def reason(self) -> str:
        return "One hardware instruction."


@dataclass(frozen=True)
class BasicLoop(Algorithm):
    """The same, where it takes a loop."""

    method = "loop"
    why: str

    @property
    def reason(self) -> str:
        return f"{self.why}, so it is a retry loop."
