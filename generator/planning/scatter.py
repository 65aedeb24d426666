"""Chooses each scatter's accumulator. Its method is chosen later, by each call's sizes."""

from dataclasses import dataclass, replace
from typing import Literal

from ..catalog.expressions import Expression
from ..catalog.instructions import INSTRUCTIONS, Instruction
from ..catalog.operations import OPERATIONS, Operation
from ..catalog.reducers import ARG_OPERATIONS, EXACT_SUM
from ..catalog.scatter import LOG_SUM_EXP, MEAN
from ..catalog.types import TYPES, Type
from ..config.model import Config
from .own_reducers import ByMembers, EachField, plan_reducer
from .records import Algorithm, Ladder, Space, Variant, Verdict
from .reducers import Reducer, accumulates_in_f32, plan_built_in_reducer

# Each is a C++ template.
Accumulator = Literal["plain", "widened", "mean", "log_sum_exp", "exact", "records"]

_SUMMARIES: dict[Accumulator, str] = {
    "plain": "Partial results are merged into the table as they come.",
    "widened": "Totals are kept in {total}, and rounded once.",
    "mean": "Sums are kept in {total}, and divided by an exact count at the end.",
    "log_sum_exp": "Totals are kept relative to their largest term, so that none overflows.",
    "exact": "Sums are kept without loss, and rounded once.",
    "records": "Blocks that share elements leave their tables in scratch, to be merged at the end.",
}
_METHODS = (
    "By its sizes, a call sends updates straight to the table, merges them in copies of it in "
    "shared memory, partitions them into buckets that fit there, or groups them by row."
)
_RECORD_METHODS = (
    "By its sizes, a call merges updates in copies of the table in shared memory, partitions their "
    "numbers into buckets that fit there, or groups them by row."
)


@dataclass(frozen=True)
class ByExchange(Algorithm):
    @property
    def reason(self) -> str:
        return "Updaters exchange a partial result out, merge theirs into it, and put it back."


@dataclass(frozen=True)
class Locked(Algorithm):
    method = "loop"

    @property
    def reason(self) -> str:
        return "An updater locks a slot and merges into it, or else tries again."


@dataclass(frozen=True)
class InLimbs(Algorithm):
    add: Instruction

    @property
    def reason(self) -> str:
        return f"Terms are added by {self.add.ptx} to long integers, as wide as they need."


@dataclass(frozen=True)
class Scatter(Variant):
    """Its ladder is how a block merges partial results in shared memory."""

    accumulator: Accumulator
    # What its rows are made of: the type itself, or that of its parts.
    element: Type
    # What merges its totals, if a reducer does. A second counts a mean's terms, or finds the best
    # of the words that have both a value and its position.
    reducers: tuple[Variant, ...] = ()

    @property
    def header(self) -> str:
        """In detail/scatter/accumulators."""
        return self.accumulator

    @property
    def finds_positions(self) -> bool:
        return self.operation.name in ARG_OPERATIONS

    @property
    def wide(self) -> bool:
        return any(each.wide for each in self.reducers)

    @property
    def summary(self) -> str:
        total = self.reducers[0].type if self.reducers else self.element
        return _SUMMARIES[self.accumulator].format(total=total.name)

    def verdict(self, sm: int, space: Space) -> Verdict:
        """In global memory it is the reducer's; in shared memory, that of the partial results."""
        own = super().verdict(sm, space)
        sent = self.reducers[0].verdict(sm, "global") if self.reducers else own
        if space == "shared" and sent.method != "unavailable":
            return own
        steps = [
            f"It is taken as rows of {self.element.name}." * (self.element != self.type),
            _METHODS,
            self.summary,
            _positions(self.type) * self.finds_positions,
            f"Where blocks meet in global memory: {sent.reason}",
        ]
        reason = sent.reason if sent.method == "unavailable" else " ".join(filter(None, steps))
        return replace(sent, reason=reason)


@dataclass(frozen=True)
class RecordScatter(Scatter):
    # Whether a call may send updates straight to the table, by its reducer.
    sends: bool = False

    @property
    def header(self) -> str:
        return "memberwise" if self.type.kind == "aggregate" else "locked"

    def verdict(self, sm: int, space: Space) -> Verdict:
        if space == "shared":
            by_fields = self.type.kind == "aggregate"
            locked = Verdict("loop", self.ladder[0].reason)
            return self.reducers[0].verdict(sm, space) if by_fields else locked
        reason = f"{_RECORD_METHODS} {self.summary}"
        if not self.sends:
            return Verdict("stand-in", f"{reason} It takes no atomic on the table.")
        sent = self.reducers[0].verdict(sm, space)
        return replace(sent, reason=f"{reason} Or it sends each update as it is: {sent.reason}")


def plan_scatter(config: Config, type_: Type, name: str) -> Scatter:
    if type_.kind == "aggregate":
        fields = plan_reducer(config, type_, name)
        assert isinstance(fields, ByMembers)
        # Atomics on a narrow float would round its sum at each update.
        sends = not any(member.sums_narrow_floats for member in fields.members)
        ladder = (EachField(),)
        return RecordScatter(type_, fields.operation, ladder, "records", type_, (fields,), sends)
    if (expression := config.expression(type_, name)) and expression.start:
        return _by_expression(config, type_, expression)
    return _built_in(type_, name, max(config.architectures))


def _by_expression(config: Config, type_: Type, expression: Expression) -> Scatter:
    """An atomic on 16 bytes would tie it to one architecture. A struct may have padding, so it is
    never exchanged until it equals the identity."""
    if not type_.is_cell or type_.size > 8:
        return RecordScatter(type_, expression, (Locked(),), "records", type_)
    reducer = plan_reducer(config, type_, expression.name)
    if expression.settles or type_.like:
        ladder = reducer.ladder if expression.settles else (ByExchange(),)
        return Scatter(type_, expression, ladder, "plain", type_, (reducer,))
    return RecordScatter(type_, expression, (Locked(),), "records", type_, (reducer,), sends=True)


def _built_in(type_: Type, name: str, newest: int) -> Scatter:
    operation = OPERATIONS.get(name, Operation(name, (), ""))
    if name == EXACT_SUM:
        return Scatter(type_, operation, (InLimbs(INSTRUCTIONS["u32", "add"]),), "exact", type_)
    if name == LOG_SUM_EXP:
        return Scatter(type_, operation, (ByExchange(),), "log_sum_exp", type_)
    if name == MEAN:
        sums = _reducer(_sum_type(type_), "add", newest)
        counts = _reducer(TYPES["u32"], "add", newest)
        return Scatter(type_, operation, _in_shared(sums), "mean", type_, (sums, counts))

    merge = OPERATIONS[name.removeprefix("arg_")]
    # Only a complex product mixes a value's parts.
    whole = not type_.part or (type_.kind, name) == ("complex", "mul")
    element = type_ if whole else TYPES[type_.part]
    widens = accumulates_in_f32(element, merge)
    reducer = _reducer(TYPES["f32"] if widens else element, merge.name, newest)
    accumulator: Accumulator = "widened" if widens else "plain"
    reducers: list[Variant] = [reducer]
    if name in ARG_OPERATIONS and type_.size <= 4:
        reducers.append(_reducer(TYPES["u64"], "max", newest))
    return Scatter(type_, operation, _in_shared(reducer), accumulator, element, tuple(reducers))


def _positions(type_: Type) -> str:
    if type_.size > 4:
        return "A second pass finds the positions."
    return "Unless the table is sparse, each value goes with its position in one 64-bit word."


def _reducer(type_: Type, name: str, newest: int) -> Reducer:
    reducer = plan_built_in_reducer(type_, name, newest)
    assert isinstance(reducer, Reducer)
    return reducer


def _in_shared(reducer: Reducer) -> Ladder:
    assert reducer.reduction.partial
    return reducer.reduction.partial.on_cells or (ByExchange(),)


def _sum_type(type_: Type) -> Type:
    """What a mean's terms are summed in. An integer's has room for 2^32 of them."""
    if type_.kind == "float":
        return TYPES["f64" if type_.size == 8 else "f32"]
    return TYPES[f"{'i' if type_.signed else 'u'}{128 if type_.size == 8 else 64}"]
