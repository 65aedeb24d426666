"""Reads an entry of `custom_types`."""

from dataclasses import dataclass, replace

from ..catalog.types import LARGEST_SIZE, TYPES, Custom, Type
from ..errors import quoted
from . import synonyms
from .code import read_header
from .cpp_names import type_fault, user_namespace
from .document import Node, Scalar
from .reader import Reader

CUSTOM_KEYS = ("cpp", "header", "like", "size", "align", "operations", "samples", "equal")
LIKE_TYPES = {name: t for name, t in TYPES.items() if t.kind not in ("packed", "pointer")}
_GIVE_ALIGNOF = "give the type's own alignof"


@dataclass(frozen=True)
class Aliased(Custom):
    """A type with template arguments. No `::` in front keeps our names from hiding those, so the
    headers spell it by an alias that is declared outside their namespace."""

    cpp: str


def read_custom_type(
    reader: Reader, key: Scalar, keys: dict[str, Node], namespace: str
) -> tuple[Type, Scalar] | None:
    """The type, and its `cpp` as it was written."""
    cpp = _cpp(reader, keys.get("cpp"))
    header = read_header(reader, keys.get("header"))
    shape = _like(reader, keys) if "like" in keys else _sized(reader, key, keys)
    align = reader.alignment(keys.get("align"), _GIVE_ALIGNOF)
    most = shape and (shape.align if shape.like else shape.size & -shape.size)
    if most and align and align > most:
        wrong = f"the alignment {align} is above {most}, the most that this type can have"
        reader.report(keys["align"].at, wrong, _GIVE_ALIGNOF)
        align = None
    if cpp is None or shape is None:
        return None
    # From the root, or a name inside the generated namespace could hide it.
    spelling, custom = f"::{cpp.text}", Custom(header)
    if "<" in cpp.text:
        custom = Aliased(header, spelling)
        spelling = f"::{user_namespace(namespace)}::cusmith_type_{key.text}"
    align = align or shape.align
    type_ = replace(
        shape, name=key.text, align=align, spellings=(spelling,), header="", custom=custom
    )
    return type_, cpp


def _cpp(reader: Reader, node: Node | None) -> Scalar | None:
    if (scalar := reader.scalar(node, "`cpp`")) is None:
        return None
    text = " ".join(scalar.text.split())
    if fault := type_fault(text):
        remedy = "name a struct or enum with its namespaces, such as geo::Sample"
        reader.report(scalar.at, f"{quoted(text)} {fault}", remedy)
        return None
    return Scalar(scalar.at, text.removeprefix("::"))


def _like(reader: Reader, keys: dict[str, Node]) -> Type | None:
    scalar = reader.scalar(keys["like"], "`like`") or Scalar(keys["like"].at, "")
    like = reader.choice(
        scalar,
        "built-in type",
        lambda text: LIKE_TYPES.get(synonyms.type_name(text) or ""),
        LIKE_TYPES,
    )
    size = reader.number(keys.get("size"), "`size`")
    if like and size not in (None, like.size):
        wrong = f"`size` is {size}, but that of {like.name} is {like.size}"
        reader.report(keys["size"].at, wrong, "remove it, since `like` gives it")
    return like


def _sized(reader: Reader, key: Scalar, keys: dict[str, Node]) -> Type | None:
    size = reader.number(keys.get("size"), "`size`")
    if size is None or not 1 <= size <= LARGEST_SIZE:
        at = keys["size"].at if "size" in keys else key.at
        wrong = f"the custom type {quoted(key.text)} needs a size from 1 to {LARGEST_SIZE} bytes"
        reader.report(at, wrong, "give its `size`, or a built-in type that it is `like`")
        return None
    # By default, the most that its size allows without an `alignas` above 16.
    return Type("", "custom", size, min(size & -size, 16), ())
