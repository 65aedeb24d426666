"""Chooses what each scatter stands on. Its method is chosen later, by each call's sizes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..catalog.instructions import INSTRUCTIONS
from ..catalog.operations import OPERATIONS, Operation
from ..catalog.reducers import ARG_OPERATIONS, EXACT_SUM, reducer_operations
from ..catalog.scatter import scatter_operations
from ..catalog.types import TYPES, Type
from ..config.model import Config
from ..config.types import in_order
from .records import Algorithm, Space, Variant, Verdict
from .reducers import Reducer, plan_reducer
from .scatter_algorithms import ByExchange, ByInstruction, ByReducer, InLimbs

_ROW_ALIGNMENT = 16
_METHODS = (
    "By its sizes, a call gathers updates in copies of the table in shared memory, partitions them "
    "into buckets that fit there, groups wide rows by index, or sends updates past a cache."
)


@dataclass(frozen=True)
class Scatter(Variant):
    """Its ladder has one step, which is how partial results are kept in shared memory."""

    # What its rows are made of: the type itself, or that of its parts.
    element: Type
    # What takes the partial results to global memory.
    reducer: Reducer

    @property
    def rounds_once(self) -> bool:
        return self.reducer.type != self.element

    @property
    def finds_positions(self) -> bool:
        return self.operation.name in ARG_OPERATIONS

    @property
    def wide(self) -> bool:
        return self.reducer.wide

    def verdict(self, sm: int, space: Space) -> Verdict:
        """In global memory it is the reducer's; in shared memory, that of the partial results."""
        sent = self.reducer.verdict(sm, "global")
        if sent.method == "unavailable":
            return sent
        if space == "shared":
            return super().verdict(sm, space)
        steps = [
            f"It is taken as rows of {self.element.name}." * (self.element != self.type),
            _METHODS,
            f"Results reach global memory by the reducer of {self.reducer.type.name} "
            f"{self.reducer.operation.name}: {sent.reason}",
            "They are gathered in scratch, and then rounded once." * self.rounds_once,
            "A second pass finds the positions." * self.finds_positions,
        ]
        return replace(sent, reason=" ".join(filter(None, steps)))


@dataclass(frozen=True)
class ExactScatter(Variant):
    """It stands on no reducer: blocks sum in integers, and round each element once."""


def plan_scatter(type_: Type, name: str, newest: int) -> Scatter | ExactScatter:
    if name == EXACT_SUM:
        return ExactScatter(type_, Operation(name, (), ""), (InLimbs(INSTRUCTIONS["u32", "add"]),))
    operation = OPERATIONS[name.removeprefix("arg_")]
    # Only a complex product mixes a value's parts.
    whole = not type_.part or (type_.kind, name) == ("complex", "mul")
    element = type_ if whole else TYPES[type_.part]
    rounds = element.kind == "float" and element.size < 4 and not operation.settles
    reducer = plan_reducer(TYPES["f32"] if rounds else element, operation.name, newest)
    assert isinstance(reducer, Reducer)
    own = OPERATIONS.get(name, Operation(name, (), ""))
    return Scatter(type_, own, (_keeper(reducer),), element, reducer)


def _keeper(reducer: Reducer) -> Algorithm:
    type_, operation = reducer.reduction.merge.type, reducer.reduction.merge.operation
    instruction = INSTRUCTIONS.get(("i32" if type_.signed else "u32", operation.name))
    if type_.kind in ("bool", "integer") and type_.size <= 4 and instruction:
        return ByInstruction(instruction)
    # Exchanging 16 bytes would need a later architecture than the reducer does.
    return ByReducer() if type_.size == 16 and not reducer.wide else ByExchange()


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
            planned = plan_scatter(type_, name, max(config.architectures))
            if isinstance(planned, Scatter):
                reducer = planned.reducer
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
