"""Resolves the names of types, built-in and custom."""

from collections.abc import Iterable

from ..catalog.expressions import Expression
from ..catalog.types import TYPES, Type
from ..errors import Location, nearest, quoted
from . import synonyms
from .cpp_names import built_in_named
from .custom import CUSTOM_KEYS, read_custom_type
from .document import Node, Scalar
from .expressions import read_operations
from .reader import Reader

# Built in only since 0.2, so a config may have a type of its own by such a name.
_YIELDING_TYPES = ("pointer", "f32x3", "f32x4")


class TypeTable:
    def __init__(self, reader: Reader, custom_types: Node | None, namespace: str) -> None:
        self._reader = reader
        # None for an entry with errors, which its uses don't repeat.
        self._custom: dict[str, Type | None] = {}
        # Which custom type each C++ type is, by the built-in's name if it is one.
        self._owners: dict[str, tuple[str, Location]] = {}
        self._taken: dict[str, str] = {}
        # Each type's own operations, by its name.
        self.expressions: dict[str, dict[str, Expression]] = {}
        for key, entry in reader.entries(custom_types, "`custom_types`"):
            what = f"the custom type {quoted(key.text)}"
            keys = reader.keys(entry, what, CUSTOM_KEYS, required=("cpp",))
            found = read_custom_type(reader, key, keys, namespace)
            self.add(key, found[0] if found else None)
            self.expressions[key.text] = read_operations(reader, keys)
            if found:
                self._claim(key.text, found[1])

    def add(self, key: Scalar, type_: Type | None, checked: bool = False) -> None:
        """`checked` says that its name has been refused already."""
        built_in = synonyms.type_name(key.text)
        if reserved := built_in not in (None, *_YIELDING_TYPES):
            self._taken[key.text.lower()] = f"the built-in type {built_in}"
        named = not checked and self._reader.name(key, "type", self._taken)
        if not reserved:
            self._custom.setdefault(key.text.lower(), type_ if named else None)

    @property
    def has_own_names(self) -> bool:
        return bool(self._custom or self.expressions)

    def knows(self, text: str) -> bool:
        return text.lower() in self._custom or synonyms.type_name(text) is not None

    def resolve(self, scalar: Scalar, packed: bool = False) -> Type | None:
        if scalar.text.lower() in self._custom:
            return self._custom[scalar.text.lower()]
        name = synonyms.type_name(scalar.text)
        if name is None:
            usable = [name for name, each in TYPES.items() if packed or each.kind != "packed"]
            meant = synonyms.TYPE_HINTS.get(scalar.text.lower(), scalar.text)
            remedy = nearest(meant, [*self._custom, *usable, "float", "double", "half"])
            self._reader.report(scalar.at, f"unknown type {quoted(scalar.text)}", remedy)
            return None
        type_ = TYPES[name]
        if type_.kind == "packed" and not packed:
            wrong = f"{name} is packed, so it has no address"
            self._reader.report(scalar.at, wrong, "use it under `buffers` only")
            return None
        if name in self._custom:
            wrong = f"the built-in type {name} would share its headers with the custom one"
            self._reader.report(scalar.at, wrong, "rename the custom type")
        else:
            self.check_no_twin(name, f"remove the custom type, or use it in place of {name}")
        return type_

    def check_no_twin(self, built_in: str, remedy: str) -> None:
        """For a built-in that the output will have: C++ can't tell it from a custom type."""
        if owner := self._owners.get(built_in):
            wrong = f"the custom type {owner[0]!r} is the same C++ type as {built_in}"
            self._reader.report(owner[1], wrong, remedy)

    def resolve_all(self, node: Node | None, packed: bool = False) -> list[tuple[Type, Location]]:
        scalars = self._reader.scalars(node, "each type")
        found = {self.resolve(scalar, packed): scalar.at for scalar in scalars}
        return [(type_, at) for type_, at in found.items() if type_]

    def _claim(self, name: str, cpp: Scalar) -> None:
        identity = built_in_named(cpp.text) or "::" + cpp.text.replace(" ", "")
        if owner := self._owners.get(identity):
            wrong = f"{cpp.text} is already the custom type {owner[0]!r}"
            self._reader.report(cpp.at, wrong, "merge the two entries")
        self._owners[identity] = name, cpp.at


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
