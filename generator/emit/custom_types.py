"""The headers of a user's own types, aggregates and operations."""

from collections.abc import Iterator

from ..catalog.aggregates import fields_of
from ..catalog.expressions import Expression
from ..catalog.types import Type
from ..config.custom import Aliased
from ..config.model import Config
from ..planning.own_reducers import element_reducer
from ..planning.reducers import Reducer
from .family import operations_path, type_path
from .render import File


def own_headers(config: Config, type_: Type, needed: list[str]) -> Iterator[File]:
    """`needed` is what any type's header includes."""
    if fields_of(type_):
        yield _aggregate(config, type_, needed)
    elif type_.custom:
        aliased = type_.custom.cpp if isinstance(type_.custom, Aliased) else ""
        context = {"type": type_, "includes": needed, "aliased": aliased}
        yield File(type_path(type_), "types/custom.cuh", context)
    if expressions := list(config.expressions.get(type_.name, {}).values()):
        headers = {each.header for each in expressions} - {""}
        context = {"type": type_, "expressions": expressions, "headers": sorted(headers)}
        yield File(operations_path(type_), "types/operations.cuh", context)


def _aggregate(config: Config, type_: Type, needed: list[str]) -> File:
    paths = set()
    # The reducers of the fields that don't start as zeros. A float sum starts from +0.
    starts = []
    for field in fields_of(type_):
        reducer = element_reducer(config, field.type, field.operation)
        own = isinstance(reducer.operation, Expression)
        paths.add(operations_path(field.type) if own else type_path(field.type))
        if not isinstance(reducer, Reducer) or (
            reducer.reduction.identity and reducer.reduction.merge.operation.identity != "zero"
        ):
            starts.append((field, reducer))
    includes = [*needed, *sorted(path.rpartition("/")[2] for path in paths)]
    context = {"type": type_, "includes": includes, "starts": starts}
    return File(type_path(type_), "types/aggregate.cuh", context)
