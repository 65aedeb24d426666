"""traits.cuh, which every output has."""

from dataclasses import dataclass

from ..catalog.architectures import Feature
from ..catalog.expressions import MERGE
from ..catalog.operations import tag_name
from ..catalog.types import Type
from ..config.types import in_order
from ..planning import Plan
from .atomics import custom_call_headers
from .family import type_path
from .render import File


@dataclass(frozen=True)
class Traits:
    """The tags of a type's operations."""

    type: Type
    by_family: dict[str, list[str]]
    # The atomics that have no loop, by the feature that this takes.
    native: dict[Feature | None, list[str]]
    # What the header must include to name the type and to declare its calls.
    includes: list[str]


def traits_header(plan: Plan) -> File:
    types = in_order([*plan.atomics, *plan.reducers, *plan.config.scatter])
    listed = [_traits(plan, type_) for type_ in types]
    context = {
        "listed": listed,
        "declared": [type_.cpp for type_ in types if type_.header and not type_.custom],
        "own_tags": _own_tags(plan, types),
        "has_char": any("char" in type_.spellings for type_ in types),
        "has_pointers": any(type_.kind == "pointer" for type_ in types),
        "by_architecture": any(feature for each in listed for feature in each.native),
        "oldest": min(plan.config.architectures),
    }
    return File("traits.cuh", "traits.cuh", context)


def _own_tags(plan: Plan, types: tuple[Type, ...]) -> list[str]:
    expressions = plan.config.expressions
    tags = {each.cpp for type_ in types for each in expressions.get(type_.name, {}).values()}
    return sorted(tags | {MERGE for type_ in types if type_.kind == "aggregate"})


def _traits(plan: Plan, type_: Type) -> Traits:
    atomics = plan.atomics.get(type_, [])
    by_family = {
        "atomic": [each.operation.cpp for each in atomics],
        "reducer": [each.operation.cpp for each in plan.reducers.get(type_, [])],
        "scatter": [tag_name(name) for name in plan.config.scatter.get(type_, ())],
    }
    native: dict[Feature | None, list[str]] = {}
    for each in atomics:
        for feature in each.native_with:
            native.setdefault(feature, []).append(each.operation.cpp)
    calls = [file.path for file in custom_call_headers(type_, atomics)]
    return Traits(type_, by_family, native, [type_path(type_)] * bool(type_.custom) + calls)
