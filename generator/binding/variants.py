"""Finds the variant, a type with an operation, that a call from Python means."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..api import plan_of
from ..config.source import Source, source_of
from ..errors import nearest, quoted

if TYPE_CHECKING:
    from ..catalog.types import Type
    from ..config.model import Config

# The kinds of built-in type that an array's elements can have.
ARRAY_KINDS = ("bool", "integer", "float", "complex")


class Variant(NamedTuple):
    # For a built-in one, a config that has nothing else. All configs then share its libraries.
    source: Source
    type: str
    operation: str
    size: int
    kind: str
    # Whether the user's config defines the type or the operation.
    is_own: bool

    @property
    def weight_types(self) -> tuple[str, ...]:
        if self.kind not in ARRAY_KINDS[1:]:
            return ()
        return (self.type, "f32") if self.kind == "float" and self.size < 4 else (self.type,)

    @property
    def takes_constants(self) -> bool:
        return self.kind in ARRAY_KINDS[:-1]


class Form(NamedTuple):
    """What a variant's library is compiled for. Types have their names in a config."""

    # The type of the index, or "plan", or "strided".
    grouping: str
    constant: bool = False
    gather: str = ""
    weight: str = ""

    @property
    def is_plain(self) -> bool:
        return self in (Form("i32"), Form("i64"))

    def __str__(self) -> str:
        by = {"plan": "a plan", "strided": "a strided index"}.get(self.grouping)
        words = [
            "of a constant" * self.constant,
            f"of rows gathered by {self.gather}" * bool(self.gather),
            f"with {self.weight} weights" * bool(self.weight),
            f"by {by or f'an {self.grouping} index'}",
        ]
        return " ".join(filter(None, words))


@cache
def type_of(dtype: str) -> str | None:
    from ..config.synonyms import type_name

    return type_name(dtype)


@cache
def built_in_variant(dtype: str, operation: str) -> Variant:
    from ..catalog.reducers import ARG_OPERATIONS
    from ..catalog.scatter import scatter_operations
    from ..catalog.types import TYPES
    from ..config.synonyms import operation_name

    type_ = TYPES.get(type_of(dtype) or "")
    if type_ is None or type_.kind not in ARRAY_KINDS:
        raise TypeError(f"no scatter has the dtype {dtype}; for a type of your own, pass `config`")
    offered = [name for name in scatter_operations(type_) if name not in ARG_OPERATIONS]
    name = operation_name(operation)
    if name is None:
        raise ValueError(f"unknown operation {quoted(operation)}; {nearest(operation, offered)}")
    if name not in offered:
        raise TypeError(f"{dtype} has no scatter by {name!r}; use one of {', '.join(offered)}")
    config = {"scatter": {"types": type_.name, "operations": name}}
    return Variant(source_of(config), type_.name, name, type_.size, type_.kind, False)


@cache
def configured_variant(
    source: Source, dtype: str, sizes: tuple[int, ...], operation: str, chosen: str | None
) -> Variant:
    """A value of the user's type is an element of the array, or its last axis: `sizes` has both."""
    from ..config.synonyms import operation_among

    config = config_of(source)
    named = {
        type_: operation_among(operation, [*names, *config.expressions.get(type_.name, ())]) or ""
        for type_, names in config.scatter.items()
    }
    having = [type_ for type_, name in named.items() if name in config.scatter[type_]]
    fitting = [type_ for type_ in having if type_.custom and type_.size in sizes]
    if chosen is None:
        own = config.expressions.get(type_of(dtype) or "", {})
        if (name := operation_among(operation, own)) in own:
            fitting = [type_ for type_ in having if type_.name == type_of(dtype)]
            if not fitting:
                raise ValueError(f"{source.name}: list {name} of {dtype} under `scatter`")
        else:
            try:
                return built_in_variant(dtype, operation)
            except (TypeError, ValueError):
                if not any(type_.custom for type_ in having):
                    raise
    else:
        fitting = [type_ for type_ in fitting if type_.name == chosen]
    if len(fitting) == 1:
        return variant_in(source, fitting[0], named[fitting[0]])
    if fitting:
        names = ", ".join(type_.name for type_ in fitting)
        raise TypeError(f"the arrays could hold any of {names}; name one by `type`")
    wanted = "type" if chosen is None else f"type {quoted(chosen)}"
    found = ", ".join(f"{each.name} has {each.size}" for each in having if each.custom)
    raise TypeError(
        f"no {wanted} with {quoted(operation)} under `scatter` in {source.name} has the size of an "
        f"element or of the last axis, {' or '.join(map(str, sizes))} bytes; {found or 'add one'}"
    )


def variant_in(source: Source, type_: "Type", operation: str) -> Variant:
    if not type_.custom and not config_of(source).expression(type_, operation):
        return built_in_variant(type_.name, operation)
    kind = "custom" if type_.custom else type_.kind
    return Variant(source, type_.name, operation, type_.size, kind, True)


@cache
def config_of(source: Source) -> "Config":
    return plan_of(source).config


def find_variant(
    source: Source | None, dtype: str, item_bytes: int, shape: tuple[int, ...], operation: str,
    chosen: str | None,
) -> Variant:  # fmt: skip
    """For a table of that dtype and shape."""
    if source is None:
        if chosen is not None:
            raise TypeError("`type` names a type of a config; pass `config` too")
        return built_in_variant(dtype, operation)
    sizes = (item_bytes, item_bytes * shape[-1]) if len(shape) > 1 else (item_bytes,)
    return configured_variant(source, dtype, sizes, operation, chosen)
