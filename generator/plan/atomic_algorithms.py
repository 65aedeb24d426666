"""The algorithms of the atomics. Every one of them is exact and linearizable."""

from dataclasses import dataclass

from ..catalog.instructions import Instruction
from .records import Algorithm, Function, Ladder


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
        return f"One {self.least.ptx} with the operand's truth value."


@dataclass(frozen=True)
class OrByMin(Algorithm):
    least: Instruction

    @property
    def reason(self) -> str:
        return f"An exchange with 1 for a true operand, else a {self.least.ptx} with 1."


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
        reads = " It only reads when nothing would change." * self.function.operation.settles
        return f"{self.why}, so it is a retry loop in which contending lanes combine.{reads}"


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
        tiny = " It flushes subnormals, so an operand with a part below 2^-100 goes part by part."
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
