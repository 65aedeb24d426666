"""Adds to a config what its scatters and aggregates stand on."""

from collections.abc import Iterable
from dataclasses import replace

from ..catalog.aggregates import fields_of
from ..catalog.expressions import BUILT_IN_OPERATIONS, MERGE, Expression
from ..catalog.types import Type
from ..config.model import Config
from ..config.types import in_order
from ..errors import Problems
from .scatter import Scatter, plan_scatter

_ROW_ALIGNMENT = 16


def with_implied(config: Config, problems: Problems) -> Config:
    """Those are reducers with their buffers, and for an arg operation the plain one."""
    planned = {
        type_: [plan_scatter(config, type_, name) for name in names]
        for type_, names in config.scatter.items()
    }
    scatter = {
        type_: _ordered(config, "scatter", type_, [*names, *_without_positions(planned[type_])])
        for type_, names in config.scatter.items()
    }
    named = {type_: set(names) for type_, names in config.reducers.items()}
    for type_, names in config.scatter.items():
        for name, each in zip(names, planned[type_], strict=True):
            for reducer in each.reducers:
                named.setdefault(reducer.type, set()).add(reducer.operation.name)
                own = config.expression(reducer.type, reducer.operation.name)
                hidden = own and own.hides_built_in(reducer.type, "reducers")
                if own and hidden and not isinstance(reducer.operation, Expression):
                    wrong = f"the scatter {type_.name} {name} needs the built-in {own.name}"
                    problems.add(own.at, f"{wrong} of {reducer.type.name}", "rename this operation")
    for field in [field for type_ in named for field in fields_of(type_)]:
        named.setdefault(field.type, set()).add(field.operation)
    reducers = {t: _ordered(config, "reducers", t, named[t]) for t in in_order(named)}
    # A reducer's rows are buffers, as wide as a vector instruction.
    aligned = {t: {*config.buffers.get(t, ()), _ROW_ALIGNMENT} for t in reducers}
    buffers = {
        type_: tuple(sorted(aligned.get(type_) or config.buffers[type_]))
        for type_ in in_order([*config.buffers, *reducers])
    }
    return replace(config, scatter=scatter, reducers=reducers, buffers=buffers)


def _without_positions(planned: list[Scatter]) -> list[str]:
    return [each.reducers[0].operation.name for each in planned if each.finds_positions]


def _ordered(config: Config, section: str, type_: Type, names: Iterable[str]) -> tuple[str, ...]:
    every = [*BUILT_IN_OPERATIONS[section](type_), *config.expressions.get(type_.name, ()), MERGE]
    return tuple(sorted(set(names), key=every.index))
