"""A JSON Schema of configs, from which editors complete and check them.

It offers the catalog's names, but must pass every valid config. A name has many synonyms and may be
a custom one, so any text passes for it, and the generator's own errors are the exact ones.
"""

from collections.abc import Callable, Iterable

from ..catalog.architectures import ORDERS, SCOPES, SHARED_KIB
from ..catalog.banks import ACCESSES
from ..catalog.expressions import MERGE
from ..catalog.operations import BASIC_OPERATIONS, atomic_operations
from ..catalog.reducers import CELL_OPERATIONS, reducer_operations
from ..catalog.scatter import scatter_operations
from ..catalog.types import TYPES, Type
from .custom import LIKE_TYPES
from .read import STYLES

Schema = dict[str, object]

_TEXT: Schema = {"type": ["string", "null"]}
_NUMBER: Schema = {"type": ["integer", "string", "null"]}
_SWITCH: Schema = {"type": ["boolean", "string", "null"]}
_CODE: Schema = {"type": ["number", "boolean", "string", "null"]}
_EXPRESSION: Schema = {"description": "C++ in the stored value a and the operand b."} | _CODE
_CELL_TYPES = [name for name, type_ in TYPES.items() if type_.kind != "packed"]


def schema() -> Schema:
    alignment = _name([16, 32, 64, 128])
    buffers = _keys({"types": _list(_name(TYPES)), "alignments": _list(alignment)})
    custom_operation = _keys({"types": _list(_name(_CELL_TYPES))} | _operation())
    sections = {
        "namespace": _about(_TEXT, "The C++ namespace and include folder, such as acme::gpu."),
        "architectures": _about(_list(_name(SHARED_KIB)), "The GPUs that the code is for."),
        "orders": _about(_list(_name(ORDERS)), "Memory orders; relaxed is always there."),
        "scopes": _about(_list(_name(SCOPES)), "Scopes; device is always there."),
        "atomics": _about(_variants(atomic_operations, BASIC_OPERATIONS), "Updates by a thread."),
        "reducers": _about(
            _variants(reducer_operations, [MERGE]), "Accumulation from your own kernel."
        ),
        "scatter": _about(
            _variants(scatter_operations, [MERGE]), "Arrays of updates, from the host."
        ),
        "buffers": _about(_list(buffers), "Aligned arrays, with wide loads and stores."),
        "shared_memory": _about(_shared_memory(alignment), "Tiles and layouts."),
        "custom_types": _about(_named(_custom_type()), "Your own types, by name."),
        "custom_operations": _about(_named(custom_operation), "Your own, on any types, by name."),
        "aggregates": _about(_named(_named(_field())), "Structs with an operation for each field."),
        "include_dirs": _about(_list(_TEXT), "Where the generated tests find your headers."),
        "host": _about(_SWITCH, "false leaves the host's side of the atomics and reducers out."),
        "tests": _about(_SWITCH, "false leaves the generated tests out."),
        "format": _about(_keys({"style": _name(STYLES)}), "A clang-format style, or its file."),
    }
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "cusmith config"}
    return head | _keys(sections) | {"type": "object"}


def _variants(offered: Callable[[Type], list[str]], further: Iterable[str]) -> Schema:
    operations = {name: None for type_ in TYPES.values() for name in offered(type_)}
    keys = {
        "types": _list(_name(_CELL_TYPES)),
        "operations": _list(_name(["all", *operations, *further])),
        "require": _about(_list(_name(["native"])), "Refuse a variant that would loop."),
    }
    return _list(_keys(keys))


def _shared_memory(alignment: Schema) -> Schema:
    type_ = _name(_CELL_TYPES)
    count = _about(_NUMBER, "Leave it out to give it at run time.")
    region = _keys({"type": type_, "count": count, "align": alignment})
    tile = {
        "type": type_,
        "rows": _NUMBER,
        "columns": _NUMBER,
        "access": _about(_list(_name(ACCESSES)), "How warps will reach it."),
        "require": _about(_list(_name(["conflict_free"])), "Refuse accesses that clash."),
    }
    layouts = _named(_named({"anyOf": [type_, region]}))
    return _keys({"types": _list(type_), "tiles": _named(_keys(tile)), "layouts": layouts})


def _for_tests() -> dict[str, Schema]:
    return {
        "samples": _about(_list(_CODE), "Values as C++, which the generated tests start from."),
        "equal": _about(_CODE, "How the tests compare a and b; by default, by their bits."),
    }


def _operation() -> dict[str, Schema]:
    return {
        "expression": _EXPRESSION,
        "identity": _about(_CODE, "Giving one promises that order and grouping don't matter."),
        "settles": _about(_SWITCH, "true if it mostly leaves the cell alone, as a minimum does."),
        "header": _about(_TEXT, "What to include for its expressions."),
    } | _for_tests()


def _field() -> Schema:
    operations = {name: None for type_ in TYPES.values() for name in reducer_operations(type_)}
    named = _name(name for name in operations if name not in CELL_OPERATIONS)
    count = _about(_NUMBER, "Makes it an array.")
    return _keys({"type": _name(LIKE_TYPES), "operation": named, "count": count})


def _custom_type() -> Schema:
    return _keys(
        {
            "cpp": _about(_TEXT, "The type with its namespaces, such as geo::Sample."),
            "header": _about(_TEXT, "What to include for it."),
            "like": _about(_name(LIKE_TYPES), "A built-in type with the same bits."),
            "size": _about(_NUMBER, "Its sizeof."),
            "align": _about(_NUMBER, "Its alignof."),
            "operations": _named({"anyOf": [_EXPRESSION, _keys(_operation())]}),
        }
        | _for_tests()
    )


def _about(value: Schema, description: str) -> Schema:
    return {"description": description} | value


def _name(names: Iterable[str | int]) -> Schema:
    return {"anyOf": [{"enum": list(names)}, {"type": ["string", "number", "null"]}]}


def _list(item: Schema) -> Schema:
    """One value stands for a list of one, and an alias puts a list within a list."""
    within = {"anyOf": [item, {"type": "array"}]}
    return {"anyOf": [{"type": "array", "items": within}, item]}


def _keys(keys: dict[str, Schema]) -> Schema:
    return {
        "type": ["object", "null"],
        "properties": keys,
        # A place for anchors, a merge, and keys with capitals or hyphens.
        "patternProperties": {"^x[-_]|^<<$|[A-Z-]": {}},
        "additionalProperties": False,
    }


def _named(value: Schema) -> Schema:
    return {"type": ["object", "null"], "properties": {"<<": {}}, "additionalProperties": value}
