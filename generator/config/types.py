"""Reads `custom_types`, and resolves the names of types."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, atomic_operations
from ..catalog.types import TYPES, Custom, Type
from ..errors import Location, nearest, quoted
from . import synonyms
from .cpp_names import header_fault, type_fault
from .document import Node, Scalar
from .reader import Reader

_SIZES = (1, 2, 4, 8, 16)
_BITWISE = ("and", "or", "xor", "not")


class TypeTable:
    def __init__(self, reader: Reader, custom_types: Node | None) -> None:
        self._reader = reader
        # None for an entry with errors, which its uses don't repeat.
        self._custom: dict[str, Type | None] = {}
        self._owners: dict[str, tuple[str, Location]] = {}
        taken: dict[str, str] = {}
        for key, entry in reader.entries(custom_types, "`custom_types`"):
            if built_in := synonyms.type_name(key.text):
                taken[key.text.lower()] = f"the built-in type {built_in}"
            named = reader.name(key, "type", taken)
            type_ = self._read(key, entry)
            if not built_in:
                self._custom.setdefault(key.text.lower(), type_ if named else None)

    @property
    def has_custom_types(self) -> bool:
        return bool(self._custom)

    def resolve(self, scalar: Scalar, packed: bool = False) -> Type | None:
        if scalar.text.lower() in self._custom:
            return self._custom[scalar.text.lower()]
        name = synonyms.type_name(scalar.text)
        if name is None:
            remedy = nearest(scalar.text, [*TYPES, "float", "double", "half", *self._custom])
            self._reader.report(scalar.at, f"unknown type {quoted(scalar.text)}", remedy)
            return None
        type_ = TYPES[name]
        if type_.kind == "packed" and not packed:
            wrong = f"{name} is packed, so it has no address"
            self._reader.report(scalar.at, wrong, "use it under `buffers` only")
            return None
        if owner := self._owners.get(name):
            wrong = f"the custom type {owner[0]!r} is the same C++ type as {name}"
            self._reader.report(owner[1], wrong, "use only one of the two")
        return type_

    def resolve_all(self, node: Node | None, packed: bool = False) -> list[tuple[Type, Location]]:
        scalars = self._reader.scalars(node, "each type")
        found = {self.resolve(scalar, packed): scalar.at for scalar in scalars}
        return [(type_, at) for type_, at in found.items() if type_]

    def _read(self, key: Scalar, entry: Node) -> Type | None:
        reader = self._reader
        what = f"the custom type {quoted(key.text)}"
        known = ("cpp", "header", "like", "size", "align", "operations")
        keys = reader.keys(entry, what, known, required=("cpp",))
        cpp = self._cpp(key, keys.get("cpp"))
        header = self._header(keys.get("header"))
        shape = self._like(keys) if "like" in keys else self._shape(key, keys)
        expressions = self._expressions(keys.get("operations"), shape)
        if cpp is None or shape is None:
            return None
        return replace(
            shape, name=key.text, spellings=(cpp,), header="", custom=Custom(header, expressions)
        )

    def _cpp(self, key: Scalar, node: Node | None) -> str | None:
        if (scalar := self._reader.scalar(node, "`cpp`")) is None:
            return None
        text = " ".join(scalar.text.split())
        if fault := type_fault(text):
            remedy = "name a struct or enum with its namespaces, such as geo::Sample"
            self._reader.report(scalar.at, f"{quoted(text)} {fault}", remedy)
            return None
        text = text.removeprefix("::")
        identity = _built_in_with_cpp_name(text) or "::" + text.replace(" ", "")
        if owner := self._owners.get(identity):
            wrong = f"{text} is already the custom type {owner[0]!r}"
            self._reader.report(scalar.at, wrong, "merge the two entries")
        self._owners[identity] = key.text, scalar.at
        # From the root, or a name inside the generated namespace could hide it.
        return "::" + text

    def _header(self, node: Node | None) -> str:
        if (scalar := self._reader.scalar(node, "`header`")) is None:
            return ""
        text = re.sub(r'^<(.*)>$|^"(.*)"$', r"\1\2", scalar.text).replace("\\", "/")
        if fault := header_fault(text):
            remedy = "write it as in an #include, such as geo/sample.h"
            self._reader.report(scalar.at, f"the header {quoted(scalar.text)} {fault}", remedy)
        return text

    def _like(self, keys: dict[str, Node]) -> Type | None:
        reader = self._reader
        scalar = reader.scalar(keys["like"], "`like`") or Scalar(keys["like"].at, "")
        unpacked = {name: type_ for name, type_ in TYPES.items() if type_.kind != "packed"}
        like = reader.choice(
            scalar,
            "built-in type",
            lambda text: unpacked.get(synonyms.type_name(text) or ""),
            unpacked,
        )
        for name in ("size", "align"):
            given = reader.number(keys.get(name), f"`{name}`")
            if like and given not in (None, like.size):
                wrong = f"`{name}` is {given}, but that of {like.name} is {like.size}"
                reader.report(keys[name].at, wrong, "remove it, since `like` gives it")
        return like

    def _shape(self, key: Scalar, keys: dict[str, Node]) -> Type | None:
        reader = self._reader
        size = reader.number(keys.get("size"), "`size`")
        align = reader.alignment(keys.get("align"))
        if size not in _SIZES:
            at = keys["size"].at if "size" in keys else key.at
            wrong = f"the custom type {quoted(key.text)} needs a size of 1, 2, 4, 8 or 16 bytes"
            reader.report(at, wrong, "give its `size`, or a built-in type that it is `like`")
            return None
        assert size is not None
        if align and align > size:
            wrong = f"the alignment {align} is above the size, {size}"
            reader.report(keys["align"].at, wrong, "give the type's own sizeof and alignof")
            return None
        return Type("", "custom", size, align or size, ())

    def _expressions(self, node: Node | None, shape: Type | None) -> tuple[tuple[str, str], ...]:
        reader = self._reader
        taken = dict.fromkeys((*BASIC_OPERATIONS, "update"), "an operation that every type has")
        taken["all"] = "the word for every operation"
        for name in atomic_operations(shape) if shape else ():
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
                remedy = (
                    'write quoted C++ in the stored value `a` and the operand `b`, such as "a + b"'
                )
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


def in_order(types: Iterable[Type]) -> tuple[Type, ...]:
    """The built-ins as in the catalog, then the custom types by name."""
    rank = {name: index for index, name in enumerate(TYPES)}
    return tuple(
        sorted(set(types), key=lambda type_: (rank.get(type_.name, len(rank)), type_.name))
    )


def check_alignment(reader: Reader, node: Node, align: int, type_: Type) -> None:
    if align < type_.align:
        wrong = f"the alignment {align} is below that of {type_.name}"
        reader.report(node.at, wrong, f"use {type_.align} or more")


def _built_in_with_cpp_name(text: str) -> str | None:
    """The built-in whose overloads a custom type of this C++ name would define again."""
    for type_ in TYPES.values():
        if text in type_.spellings:
            return type_.name
    toolkit_or_standard = re.fullmatch(r"(std::)?\w+_t|half2?|nv_bfloat162?|cu\w*Complex", text)
    return synonyms.type_name(text) if toolkit_or_standard else None
