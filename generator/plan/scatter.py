"""Chooses each scatter's accumulator. Its method is chosen later, by each call's sizes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ..catalog.instructions import INSTRUCTIONS, Instruction
from ..catalog.operations import OPERATIONS, Operation
from ..catalog.reducers import ARG_OPERATIONS, EXACT_SUM, reducer_operations
from ..catalog.scatter import LOG_SUM_EXP, MEAN, scatter_operations
from ..catalog.types import TYPES, Type
from ..config.model import Config
from ..config.types import in_order
from .records import Algorithm, Ladder, Space, Variant, Verdict
from .reducers import Reducer, plan_reducer

# Each is a C++ template, and a header in detail/scatter/accumulators.
Accumulator = Literal["plain", "widened", "mean", "log_sum_exp", "exact"]

_ROW_ALIGNMENT = 16
_SUMMARIES: dict[Accumulator, str] = {
    "plain": "Partial results are merged into the table as they come.",
    "widened": "Totals are kept in {total}, and rounded once.",
    "mean": "Sums are kept in {total}, and divided by an exact count at the end.",
    "log_sum_exp": "Totals are kept relative to their largest term, so that none overflows.",
    "exact": "Sums are kept without loss, and rounded once.",
}
_METHODS = (
    "By its sizes, a call sends updates straight to the table, merges them in copies of it in "
    "shared memory, partitions them into buckets that fit there, or groups them by row."
)


@dataclass(frozen=True)
class ByExchange(Algorithm):
    @property
    def reason(self) -> str:
        return "Updaters exchange a partial result out, merge theirs into it, and put it back."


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
    reducers: tuple[Reducer, ...] = ()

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


def plan_scatter(type_: Type, name: str, newest: int) -> Scatter:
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
    widens = element.kind == "float" and element.size < 4 and not merge.settles
    reducer = _reducer(TYPES["f32"] if widens else element, merge.name, newest)
    accumulator: Accumulator = "widened" if widens else "plain"
    reducers = [reducer]
    if name in ARG_OPERATIONS and type_.size <= 4:
        reducers.append(_reducer(TYPES["u64"], "max", newest))
    return Scatter(type_, operation, _in_shared(reducer), accumulator, element, tuple(reducers))


def _positions(type_: Type) -> str:
    if type_.size > 4:
        return "A second pass finds the positions."
    return "Unless the table is sparse, each value goes with its position in one 64-bit word."


def _reducer(type_: Type, name: str, newest: int) -> Reducer:
    reducer = plan_reducer(type_, name, newest)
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


def with_implied(config: Config) -> Config:
    """Adds what the config's scatters stand on: reducers with their buffers, and for an arg
    operation the plain one."""
    scatter = {
        type_: _among(scatter_operations(type_), [*names, *(n.removeprefix("arg_") for n in names)])
        for type_, names in config.scatter.items()
    }
    named = {type_: set(names) for type_, names in config.reducers.items()}
    for type_, names in scatter.items():
        for name in names:
            for reducer in plan_scatter(type_, name, max(config.architectures)).reducers:
                named.setdefault(reducer.type, set()).add(reducer.operation.name)
    reducers = {type_: _among(reducer_operations(type_), named[type_]) for type_ in in_order(named)}
    # A reducer's rows are buffers, as wide as a vector instruction.
    aligned = {t: {*config.buffers.get(t, ()), _ROW_ALIGNMENT} for t in reducers}
    buffers = {
        type_: tuple(sorted(aligned.get(type_) or config.buffers[type_]))
        for type_ in in_order([*config.buffers, *reducers])
    }
    return replace(config, scatter=scatter, reducers=reducers, buffers=buffers)


def _among(offered: list[str], names: Iterable[str]) -> tuple[str, ...]:
    wanted = set(names)
    return tuple(name for name in offered if name in wanted)
