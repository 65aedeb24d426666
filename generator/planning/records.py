"""What a variant becomes. Headers, tests and `explain` all read these records."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from ..catalog.architectures import CLUSTERS, WIDE_ATOMICS, Feature
from ..catalog.expressions import Expression
from ..catalog.instructions import Instruction
from ..catalog.operations import Operation
from ..catalog.types import Type

Method = Literal["hardware", "stand-in", "loop", "unavailable"]
Space = Literal["global", "shared"]
SPACES: tuple[Space, ...] = ("global", "shared")


@dataclass(frozen=True)
class Function:
    """An operation of a type's arithmetic, or the config's expression for it."""

    type: Type
    operation: Operation
    # It is applied to each field of a 32-bit word.
    each_field: bool = False

    @property
    def expression(self) -> bool:
        return isinstance(self.operation, Expression)


@dataclass(frozen=True)
class Algorithm(ABC):
    """Each subclass is printed by the macro of its name, in a template's `algorithms.j2`."""

    method: ClassVar[Method] = "stand-in"
    # It looks after the lanes with one address by itself, so a reducer mustn't merge them first.
    forms_teams: ClassVar[bool] = False
    # It updates a vector's parts one after another.
    by_parts: ClassVar[bool] = False

    @property
    @abstractmethod
    def reason(self) -> str: ...

    @property
    def instructions(self) -> list[Instruction]:
        return [value for value in vars(self).values() if isinstance(value, Instruction)]

    @property
    def shown(self) -> tuple[str, ...]:
        """Its instructions, as `explain` prints them."""
        return tuple(instruction.shown for instruction in self.instructions)

    @property
    def needs(self) -> Feature | None:
        return next((each.needs for each in self.instructions if each.needs), None)

    @property
    def global_only(self) -> bool:
        return any(instruction.global_only for instruction in self.instructions)


# Algorithms, best first. The last one works everywhere; those before it, in global memory only.
Ladder = tuple[Algorithm, ...]


def up_to(ladder: Ladder, sm: int) -> Ladder:
    """Without what only later architectures have."""
    return tuple(step for step in ladder if not step.needs or step.needs.sm <= sm)


@dataclass(frozen=True)
class Verdict:
    method: Method
    reason: str
    instructions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Variant:
    type: Type
    operation: Operation
    ladder: Ladder

    @property
    def instructions(self) -> list[Instruction]:
        return [each for step in self.ladder for each in step.instructions]

    @property
    def wide(self) -> bool:
        """Whether it needs atomics on 16 bytes."""
        last = self.ladder[-1]
        return self.type.size == 16 and not last.instructions and not last.by_parts

    @property
    def native_with(self) -> list[Feature | None]:
        """The features with any of which it has no loop in global memory; None if it needs none."""
        steps = [step for step in self.ladder if step.method != "loop"]
        needs = [WIDE_ATOMICS if self.wide else step.needs for step in steps]
        return [None] if None in needs else needs

    def verdict(self, sm: int, space: Space) -> Verdict:
        step = next(s for s in up_to(self.ladder, sm) if space == "global" or not s.global_only)
        if self.wide and sm < WIDE_ATOMICS.sm:
            why = f"A 16-byte cell needs sm_{WIDE_ATOMICS.sm}"
            return Verdict("unavailable", f"{why}; device code that uses it won't build.")
        names = step.shown
        shared_loops = any(each.shared_loops for each in step.instructions)
        if space == "shared" and shared_loops and step.method != "loop":
            why = f"Shared memory has no {' or '.join(names)}"
            why += ", so ptxas makes a retry loop of it."
            if sm >= CLUSTERS.sm and any(each.loses_remote_updates for each in step.instructions):
                why += " In another block's it takes our own loop, since ptxas's loses updates."
            return Verdict("loop", why, names)
        return self._qualified(Verdict(step.method, step.reason, names))

    def _qualified(self, verdict: Verdict) -> Verdict:
        return verdict


@dataclass(frozen=True)
class Atomic(Variant):
    # The operation that is done in its place, and the arithmetic's function that makes its operand.
    done_as: str = ""
    operand_from: str = ""

    @property
    def reason(self) -> str:
        return self._qualified(Verdict("hardware", self.ladder[0].reason)).reason

    def _qualified(self, verdict: Verdict) -> Verdict:
        if not self.done_as:
            return verdict
        return replace(
            verdict,
            method="loop" if verdict.method == "loop" else "stand-in",
            reason=f"Done as `{self.done_as}`. {verdict.reason}",
        )
