"""The algorithms that only reducers have. They may reassociate, and disturb their range."""

from dataclasses import dataclass

from ..catalog.instructions import Instruction
from ..catalog.types import Type
from .records import Algorithm, Function


@dataclass(frozen=True)
class OnWord(Algorithm):
    instruction: Instruction

    @property
    def reason(self) -> str:
        return f"One {self.instruction.ptx} on the word, padded with the identity."


@dataclass(frozen=True)
class UndoingCarries(Algorithm):
    add: Instruction
    element: Type

    @property
    def reason(self) -> str:
        return f"One {self.add.ptx} on the word, and another to take back a carry between fields."


@dataclass(frozen=True)
class KeepingNans(Algorithm):
    instruction: Instruction
    restore: Instruction
    half: Type

    @property
    def reason(self) -> str:
        ptx, restore = self.instruction.ptx, self.restore.ptx
        return f"One {ptx} on the word, and an {restore} to put back a NaN that it skips."


@dataclass(frozen=True)
class TakeAndPut(Algorithm):
    method = "loop"
    function: Function

    @property
    def reason(self) -> str:
        return (
            "No instruction does this. After one compare-and-swap, updaters exchange the value "
            "out, merge it, and put it back."
        )


@dataclass(frozen=True)
class BySign(Algorithm):
    function: Function
    signed: Instruction
    unsigned: Instruction
    # The bits of the NaN that both instructions keep; 0 where a NaN loses.
    winning_nan: int

    @property
    def reason(self) -> str:
        either = f"One {self.signed.ptx} or {self.unsigned.ptx} by the operand's sign"
        swap = "" if self.winning_nan else " A stored NaN takes one compare-and-swap."
        return f"{either}, unless a read rules it out.{swap}"


@dataclass(frozen=True)
class ByMagnitude(Algorithm):
    format: Type
    unsigned: Instruction

    @property
    def reason(self) -> str:
        swap = "A stored value with a sign takes a compare-and-swap."
        return f"One {self.unsigned.ptx} on the magnitude, unless a read rules it out. {swap}"


@dataclass(frozen=True)
class WithCarry(Algorithm):
    add: Instruction

    @property
    def reason(self) -> str:
        return f"An {self.add.ptx} for each half, with the carry."


@dataclass(frozen=True)
class SkippingZeros(Algorithm):
    method = "hardware"
    instruction: Instruction

    @property
    def reason(self) -> str:
        return (
            f"One hardware instruction, {self.instruction.ptx}. It flushes subnormals, so a zero "
            "is skipped, and an operand below 2^-100 puts back what was flushed."
        )


@dataclass(frozen=True)
class Swap(Algorithm):
    method = "loop"
    function: Function

    @property
    def reason(self) -> str:
        return "A compare-and-swap loop, which only reads when nothing would change."


@dataclass(frozen=True)
class WideArgKey(Algorithm):
    method = "loop"

    @property
    def reason(self) -> str:
        return "A compare-and-swap loop on a 16-byte key made of the value and the index."


@dataclass(frozen=True)
class ArgKey(Algorithm):
    greatest: Instruction

    @property
    def reason(self) -> str:
        return f"One {self.greatest.ptx} on a key made of the value and the index."


@dataclass(frozen=True)
class ExactLimbs(Algorithm):
    add: Instruction

    @property
    def reason(self) -> str:
        return f"{self.add.ptx} on the limbs of a long integer that the term reaches."


@dataclass(frozen=True)
class WholeUnits(Algorithm):
    add: Instruction

    @property
    def reason(self) -> str:
        return f"One {self.add.ptx} of the term's units, whose result shows an overflow."
