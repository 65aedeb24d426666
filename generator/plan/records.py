"""What a cell (a type and an operation) becomes. Headers, tests and `explain` all read this."""

from dataclasses import dataclass, replace
from typing import Literal

from ..catalog.instructions import ALWAYS, WIDE_CELLS, Instruction, Needs
from ..catalog.types import TYPES, Type

Method = Literal["hardware", "stand-in", "loop", "unavailable"]
Space = Literal["global", "shared"]
SPACES: tuple[Space, ...] = ("global", "shared")


@dataclass(frozen=True)
class Verdict:
    method: Method
    reason: str
    instructions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Algorithm:
    method: Method
    reason: str
    # C++ that carries it out on `cell`.
    call: str
    instructions: tuple[Instruction, ...] = ()
    # It does compare-and-swap or exchange on 16 bytes.
    wide: bool = False
    # It merges the operands of lanes by itself, so a reducer needn't.
    merges_lanes: bool = False

    @property
    def needs(self) -> Needs:
        return max((each.needs for each in self.instructions), key=lambda n: n.sm, default=ALWAYS)

    @property
    def global_only(self) -> bool:
        return any(instruction.global_only for instruction in self.instructions)


# Algorithms, best first. The last one works everywhere; those before it, in global memory only.
Ladder = tuple[Algorithm, ...]


@dataclass(frozen=True)
class Cell:
    type: Type
    operation: str
    ladder: Ladder
    # A reducer of narrow elements works on whole words, but on single cells at its range's ends.
    at_ends: Ladder = ()
    vector: Instruction | None = None

    @property
    def instructions(self) -> list[Instruction]:
        used = [each for step in (*self.ladder, *self.at_ends) for each in step.instructions]
        return [*used, self.vector] if self.vector else used

    def up_to(self, sm: int) -> "Cell":
        """Without what only later architectures have."""
        return replace(
            self,
            ladder=tuple(step for step in self.ladder if step.needs.sm <= sm),
            vector=self.vector if self.vector and self.vector.needs.sm <= sm else None,
        )

    def verdict(self, sm: int, space: Space) -> Verdict:
        step = next(s for s in self.up_to(sm).ladder if space == "global" or not s.global_only)
        if step.wide and sm < WIDE_CELLS.sm:
            reason = (
                f"A 16-byte cell needs sm_{WIDE_CELLS.sm}; device code that uses it won't build."
            )
            return Verdict("unavailable", reason)
        names = tuple(instruction.ptx.format(2) for instruction in step.instructions)
        if space == "shared" and any(each.shared_loops for each in step.instructions):
            reason = (
                f"Shared memory has no {' or '.join(names)}, so ptxas makes a retry loop of it."
            )
            return Verdict("loop", reason, names)
        ends = " A word that reaches outside the range gets the exact atomic." * bool(self.at_ends)
        return Verdict(step.method, step.reason + ends, names)


def arithmetic(type_: Type) -> str:
    """The C++ struct with the type's operations."""
    if type_.kind == "bool":
        return "detail::integer<detail::u8>"
    if type_.kind == "integer":
        return f"detail::integer<{TYPES[type_.like].cpp}>"
    return f"detail::{type_.like}"


def arithmetic_header(type_: Type) -> str:
    if type_.kind in ("bool", "integer", "custom"):
        return "integers.cuh"
    return "small_floats.cuh" if TYPES[type_.part or type_.like].size < 4 else "floats.cuh"


def operand_type(type_: Type, spelling: str) -> str:
    integral = type_.kind in ("bool", "integer") and not type_.custom
    return f"detail::whole<{spelling}>" if integral else spelling


def on_bool(operation: str) -> str:
    """A bool is 0 or 1, so each of its operations is a bitwise one."""
    aliases = {"add": "or", "max": "or", "mul": "and", "min": "and"}
    return aliases.get(operation, operation.removeprefix("logical_"))
