"""Plans the reducers of a config's own operations, and of its aggregates."""

from dataclasses import dataclass

from ..catalog.aggregates import Field, fields_of
from ..catalog.expressions import MERGE
from ..catalog.operations import Operation
from ..catalog.types import Type
from ..config.model import Config
from .records import Algorithm, Function, Ladder, Space, Variant, Verdict
from .reducer_algorithms import TakeAndPut
from .reducers import Reducer, accumulates_in_f32, merging_loop, plan_built_in_reducer

_METHODS = ("hardware", "stand-in", "loop")


@dataclass(frozen=True)
class ByExpression(Variant):
    """It is the C++ template of this name, which chooses as `ladder` says."""

    @property
    def parts(self) -> int:
        return 1

    def _qualified(self, verdict: Verdict) -> Verdict:
        padded = " A type that may have padding keeps to compare-and-swap."
        unsure = isinstance(self.ladder[0], TakeAndPut) and not self.type.like
        return Verdict(verdict.method, verdict.reason + padded * unsure)


@dataclass(frozen=True)
class Member:
    field: Field
    reducer: Reducer | ByExpression

    @property
    def elements(self) -> int:
        return (self.field.count or 1) * self.reducer.parts

    @property
    def sums_narrow_floats(self) -> bool:
        if not isinstance(self.reducer, Reducer):
            return False
        merge = self.reducer.reduction.merge
        return accumulates_in_f32(merge.type, merge.operation)


@dataclass(frozen=True)
class EachField(Algorithm):
    by_parts = True

    @property
    def reason(self) -> str:
        return "Field by field."


@dataclass(frozen=True)
class ByMembers(Variant):
    members: tuple[Member, ...]

    def verdict(self, sm: int, space: Space) -> Verdict:
        """That of its slowest field."""
        each = {
            member.field.name: _alone(member.reducer).verdict(sm, space) for member in self.members
        }
        return Verdict(
            max((verdict.method for verdict in each.values()), key=_METHODS.index),
            " ".join([self.ladder[0].reason, *(f"`{n}`: {v.reason}" for n, v in each.items())]),
            tuple(dict.fromkeys(name for v in each.values() for name in v.instructions)),
        )


def plan_reducer(config: Config, type_: Type, name: str) -> Variant:
    if fields := fields_of(type_):
        members = tuple(
            Member(field, element_reducer(config, field.type, field.operation)) for field in fields
        )
        return ByMembers(type_, Operation(MERGE, (), ""), (EachField(),), members)
    if (expression := config.expression(type_, name)) and expression.start:
        loop = merging_loop(Function(type_, expression), has_neutral_identity=True)
        return ByExpression(type_, expression, (loop,))
    return plan_built_in_reducer(type_, name, max(config.architectures))


def element_reducer(config: Config, type_: Type, name: str) -> Reducer | ByExpression:
    reducer = plan_reducer(config, type_, name)
    assert isinstance(reducer, Reducer | ByExpression)
    return reducer


def _alone(reducer: Reducer | ByExpression) -> Variant:
    """A narrow field has other fields in its word, so it is updated by itself."""
    ladder: Ladder = reducer.reduction.on_cells if isinstance(reducer, Reducer) else reducer.ladder
    return Variant(
        reducer.type if reducer.parts == 1 else _part(reducer), reducer.operation, ladder
    )


def _part(reducer: Variant) -> Type:
    assert isinstance(reducer, Reducer)
    return reducer.reduction.merge.type
