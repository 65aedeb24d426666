"""Reads an entry of `custom_types`."""

import re
from dataclasses import dataclass, replace

from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, atomic_operations
from ..catalog.types import TYPES, Custom, Type
from ..errors import quoted
from . import synonyms
from .cpp_names import header_fault, type_fault, user_namespace
from .document import Node, Scalar
from .reader import Reader

_SIZES = (1, 2, 4, 8, 16)
_BITWISE = ("and", "or", "xor", "not")
# Built in only since 0.2, so a config may have an operation of its own by such a name.
_YIELDING_OPERATIONS = ("absmax", "add_ftz")
LIKE_TYPES = {name: t for name, t in TYPES.items() if t.kind not in ("packed", "pointer")}
_GIVE_ALIGNOF = "give the type's own alignof"


@dataclass(frozen=True)
class Aliased(Custom):
    """A type with template arguments. No `::` in front keeps our names from hiding those, so the
    headers spell it by an alias that is declared outside their namespace."""

    cpp: str


def read_custom_type(
    reader: Reader, key: Scalar, entry: Node, namespace: str
) -> tuple[Type, Scalar] | None:
    """The type, and its `cpp` as it was written."""
    what = f"the custom type {quoted(key.text)}"
    known = ("cpp", "header", "like", "size", "align", "operations")
    keys = reader.keys(entry, what, known, required=("cpp",))
    cpp = _cpp(reader, keys.get("cpp"))
    header = _header(reader, keys.get("header"))
    shape = _like(reader, keys) if "like" in keys else _sized(reader, key, keys)
    align = reader.alignment(keys.get("align"), _GIVE_ALIGNOF)
    if shape and align and align > shape.align:
        wrong = f"the alignment {align} is above {shape.align}, the most that this type can have"
        reader.report(keys["align"].at, wrong, _GIVE_ALIGNOF)
        align = None
    expressions = _expressions(reader, keys.get("operations"), shape)
    if cpp is None or shape is None:
        return None
    # From the root, or a name inside the generated namespace could hide it.
    spelling, custom = f"::{cpp.text}", Custom(header, expressions)
    if "<" in cpp.text:
        custom = Aliased(header, expressions, spelling)
        spelling = f"::{user_namespace(namespace)}::cusmith_{key.text}"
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


def _header(reader: Reader, node: Node | None) -> str:
    if (scalar := reader.scalar(node, "`header`")) is None:
        return ""
    text = re.sub(r'^<(.*)>$|^"(.*)"$', r"\1\2", scalar.text).replace("\\", "/")
    if fault := header_fault(text):
        remedy = "write it as in an #include, such as geo/sample.h"
        reader.report(scalar.at, f"the header {quoted(scalar.text)} {fault}", remedy)
    return text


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
    if size is None or size not in _SIZES:
        at = keys["size"].at if "size" in keys else key.at
        wrong = f"the custom type {quoted(key.text)} needs a size of 1, 2, 4, 8 or 16 bytes"
        reader.report(at, wrong, "give its `size`, or a built-in type that it is `like`")
        return None
    return Type("", "custom", size, size, ())


def _expressions(
    reader: Reader, node: Node | None, shape: Type | None
) -> tuple[tuple[str, str], ...]:
    taken = dict.fromkeys((*BASIC_OPERATIONS, "update"), "an operation that every type has")
    taken["all"] = "the word for every operation"
    for name in atomic_operations(shape) if shape else ():
        if name not in _YIELDING_OPERATIONS:
            taken[OPERATIONS[name].cpp] = "an operation that comes with `like`"
    expressions = {}
    for key, value in reader.entries(node, "a custom type's `operations`"):
        # The bitwise four keep their built-in names, although they are keywords.
        name = key.text.removeprefix("bit_") if key.text[4:] in _BITWISE else key.text
        if name.startswith("fetch_"):
            wrong = f"the operation name {quoted(name)} collides with the forms that fetch"
            reader.report(key.at, wrong, "leave out `fetch_`, since both forms are generated")
        cpp = OPERATIONS[name].cpp if name in _BITWISE else name
        named = reader.name(Scalar(key.at, cpp), "operation", taken)
        scalar = reader.scalar(value, "an expression")
        expression = scalar.text.rstrip("; \n") if scalar else ""
        if not expression or not re.sub(r"\s", "", expression).isprintable():
            remedy = 'write quoted C++ in the stored value `a` and the operand `b`, such as "a + b"'
            reader.report(
                key.at, f"the operation {quoted(name)} has no readable expression", remedy
            )
        elif scalar and _comment_swallows_code(scalar):
            wrong = "YAML joins these lines, so the `//` comment would swallow the next one"
            reader.report(scalar.at, wrong, "write it as /* ... */, or use a `|` block")
        if named:
            expressions[name] = "\n".join(expression.splitlines())
    return tuple(sorted(expressions.items()))


def _comment_swallows_code(expression: Scalar) -> bool:
    """Whether its comments have grown by the joining of its lines."""
    written = re.sub(r"/\*.*?\*/", "", "\n".join(expression.lines), flags=re.DOTALL)
    read = re.sub(r"/\*.*?\*/", "", expression.text, flags=re.DOTALL)
    # Spaces, quotes and backslashes don't count, since they may be YAML's own.
    in_written, in_read = (
        re.findall(r"[^\s\\'\"]", "".join(re.findall(r"//.*", text))) for text in (written, read)
    )
    return bool(expression.lines) and len(in_read) > len(in_written)
