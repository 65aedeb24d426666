"""How a scatter combines partial results in a block's shared memory."""

from dataclasses import dataclass

from ..catalog.instructions import Instruction
from .records import Algorithm


@dataclass(frozen=True)
class ByInstruction(Algorithm):
    method = "hardware"
    instruction: Instruction

    @property
    def reason(self) -> str:
        return f"A block gathers updates in 32-bit slots, by one {self.instruction.ptx} each."


@dataclass(frozen=True)
class ByExchange(Algorithm):
    @property
    def reason(self) -> str:
        return "A block gathers each update by exchanging a slot out, and back with the update."


@dataclass(frozen=True)
class ByReducer(Algorithm):
    @property
    def reason(self) -> str:
        return "A block gathers updates by the reducer, which goes half by half."


@dataclass(frozen=True)
class InLimbs(Algorithm):
    add: Instruction

    @property
    def reason(self) -> str:
        return (
            f"Blocks sum by {self.add.ptx} on long integers in shared memory, as wide as the terms "
            "need. The updates of a large table are first sorted into buckets that fit there. "
            "Wide rows are sorted by index instead, and summed in registers between two bounds."
        )
