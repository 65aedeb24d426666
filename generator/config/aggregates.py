"""Reads `aggregates`."""

from ..catalog.aggregates import Aggregate, Field
from ..catalog.expressions import offered
from ..catalog.operations import OPERATIONS
from ..catalog.reducers import CELL_OPERATIONS, carries, independent_part
from ..catalog.types import LARGEST_SIZE, Type
from ..errors import nearest, quoted
from . import synonyms
from .cpp_names import aggregate_fault
from .document import Node, Scalar
from .reader import Reader
from .types import TypeTable


def read_aggregates(reader: Reader, types: TypeTable, node: Node | None, namespace: str) -> None:
    """Adds each to `types`."""
    for key, entry in reader.entries(node, "`aggregates`"):
        fault = aggregate_fault(key.text)
        if fault:
            reader.report(key.at, f"the aggregate name {quoted(key.text)} {fault}", "rename it")
        types.add(key, _aggregate(reader, types, key, entry, namespace), checked=bool(fault))


def _aggregate(
    reader: Reader, types: TypeTable, key: Scalar, node: Node, namespace: str
) -> Type | None:
    what = f"the aggregate {quoted(key.text)}"
    entries = reader.entries(node, what)
    if not entries:
        remedy = "add one such as `total: {type: f64, operation: add}`"
        reader.report(key.at, f"{what} has no field", remedy)
    taken = {"identity": "a member of every aggregate", key.text.lower(): "the aggregate's name"}
    fields: list[Field] = []
    for name, entry in entries:
        if field := _field(reader, types, name, entry, taken, fields[-1].end if fields else 0):
            fields.append(field)
    if not fields or len(fields) != len(entries):
        return None
    align = max(field.type.align for field in fields)
    size = fields[-1].end + -fields[-1].end % align
    if size > LARGEST_SIZE:
        wrong = f"{what} has {size:,} bytes, and the most is {LARGEST_SIZE}"
        reader.report(key.at, wrong, "split it, or scatter rows with `options.width`")
        return None
    spelling = f"::{namespace}::{key.text}"
    return Type(
        key.text, "aggregate", size, align, (spelling,), custom=Aggregate("", tuple(fields))
    )


def _field(
    reader: Reader, types: TypeTable, key: Scalar, node: Node, taken: dict[str, str], start: int
) -> Field | None:
    named = reader.name(key, "field", taken)
    required = ("type", "operation")
    keys = reader.keys(node, f"the field {quoted(key.text)}", (*required, "count"), required)
    count = reader.number(keys.get("count"), "the count")
    if count == 0:
        reader.report(keys["count"].at, "a field can't have 0 elements", "give it 1 or more")
    given = reader.scalar(keys.get("type"), "`type`")
    type_ = types.resolve(given) if given else None
    written = reader.scalar(keys.get("operation"), "`operation`")
    if not (given and type_ and written):
        return None
    if not type_.like or type_.kind == "pointer":
        remedy = "use a built-in number, or a type that is `like` one"
        reader.report(given.at, f"a field can't have the type {type_.name}", remedy)
        return None
    name = _operation(reader, types, type_, written)
    offset = start + -start % type_.align
    return Field(key.text, type_, name, count, offset) if named and name else None


def _operation(reader: Reader, types: TypeTable, type_: Type, written: Scalar) -> str | None:
    own = types.expressions.get(type_.name, {})
    names = [name for name in offered("reducers", type_, own) if name not in CELL_OPERATIONS]
    # An aggregate works on every architecture, so no field may need an atomic on 16 bytes.
    if type_.size == 16:
        names = [name for name in names if name not in own and _splits(type_, name)]
    name = synonyms.operation_among(written.text, [*names, *own])
    if name in names:
        return name
    remedy = f"use one of {', '.join(names)}" if names else "choose another type"
    if name in own and not own[name].start:
        wrong, remedy = f"the operation {name!r} has no identity", "give it an `identity`"
    elif name:
        wrong = f"a field of {type_.name} can't have the operation {name!r}"
    else:
        wrong, remedy = f"unknown operation {quoted(written.text)}", nearest(written.text, names)
    reader.report(written.at, wrong, remedy)
    return None


def _splits(type_: Type, name: str) -> bool:
    return bool(independent_part(type_, OPERATIONS[name])) or carries(type_, OPERATIONS[name])
