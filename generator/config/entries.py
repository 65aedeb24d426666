"""Reads the sections whose entries add up: `atomics`, `reducers`, `scatter` and `buffers`."""

from collections.abc import Callable
from dataclasses import replace

from ..catalog.operations import basic_operations
from ..catalog.types import Type
from ..errors import Location, nearest, quoted
from . import synonyms
from .document import Node, Scalar
from .reader import Reader
from .types import TypeTable, check_alignment, in_order

_DEFAULT_ALIGNMENT = 16


class Entries:
    def __init__(self, reader: Reader, types: TypeTable) -> None:
        self._reader = reader
        self._types = types
        self.must_be_native: dict[tuple[str, Type, str], Location] = {}

    def variants(
        self,
        node: Node | None,
        section: str,
        offered: Callable[[Type], list[str]],
    ) -> dict[Type, tuple[str, ...]]:
        reader = self._reader
        atomic = section == "atomics"
        named: dict[Type, set[str]] = {}
        for entry in reader.items(node):
            required = ("types",) if atomic else ("types", "operations")
            keys = reader.keys(
                entry, f"an entry of `{section}`", ("types", "operations", "require"), required
            )
            native = reader.choices(keys.get("require"), "requirement", _requirement, ["native"])
            written = {
                item.text: item for item in reader.scalars(keys.get("operations"), "each operation")
            }
            types = self._types.resolve_all(keys.get("types"))
            if not types:
                self._check_spelling(list(written.values()))
            for type_, at in types:
                if not self._can_be_cell(type_, at, section):
                    continue
                own = offered(type_)
                if_aligned = offered(replace(type_, align=type_.cell_align))
                basic = basic_operations(type_) if atomic else ()
                if not if_aligned and not basic:
                    wrong = f"{type_.name} has no operation under `{section}`"
                    reader.report(at, wrong, "list it under `atomics` instead")
                    continue
                named.setdefault(type_, set())
                for scalar in written.values():
                    for name in self._operations(scalar, type_, own, if_aligned, basic):
                        named[type_].add(name)
                        if native:
                            self.must_be_native.setdefault((section, type_, name), scalar.at)
        return {
            type_: tuple(name for name in dict.fromkeys(offered(type_)) if name in named[type_])
            for type_ in in_order(named)
        }

    def buffers(self, node: Node | None, implied: list[Type]) -> dict[Type, tuple[int, ...]]:
        """The rows of a reducer or a tile are buffers, so their types have one by default."""
        reader = self._reader
        named = {type_: {_DEFAULT_ALIGNMENT} for type_ in implied}
        for entry in reader.items(node):
            keys = reader.keys(entry, "an entry of `buffers`", ("types", "alignments"), ("types",))
            scalars = reader.scalars(keys.get("alignments"), "each alignment")
            given = {align: item for item in scalars if (align := reader.alignment(item))}
            for type_, _ in self._types.resolve_all(keys.get("types"), packed=True):
                for align, item in given.items():
                    check_alignment(reader, item, align, type_)
                named.setdefault(type_, set()).update(given or [_DEFAULT_ALIGNMENT])
        return {type_: tuple(sorted(named[type_])) for type_ in in_order(named)}

    def _can_be_cell(self, type_: Type, at: Location, section: str) -> bool:
        if section != "atomics" and type_.kind == "custom":
            wrong = f"`{section}` may reorder updates, which may be wrong for {type_.name}"
            self._reader.report(
                at, wrong, "list it under `atomics` instead, or say what it is `like`"
            )
            return False
        if section == "atomics" and type_.align < type_.cell_align:
            self._report_alignment(at, type_, "an atomic cell")
        return True

    def _report_alignment(self, at: Location, type_: Type, what: str) -> None:
        needed = type_.cell_align
        self._reader.report(
            at,
            f"{what} needs an alignment of {needed}, but {type_.name} has {type_.align}",
            f"declare the type, or a struct around it, with `alignas({needed})`, and write "
            f"`align: {needed}` in its entry",
        )

    def _check_spelling(self, operations: list[Scalar]) -> None:
        """For an entry whose types are all in error. A custom operation can have any name."""
        if not self._types.has_custom_types:
            for scalar in operations:
                self._reader.choice(
                    scalar, "operation", synonyms.operation_name, synonyms.ALL_OPERATIONS
                )

    def _operations(
        self,
        scalar: Scalar,
        type_: Type,
        own: list[str],
        if_aligned: list[str],
        basic: tuple[str, ...],
    ) -> list[str]:
        written = scalar.text.lower().removeprefix("fetch_")
        exact = [name for name in own if name.lower() == written]
        name = exact[0] if exact else synonyms.operation_name(scalar.text)
        if name == "all" and (own or basic):
            return own
        if name and (name in own or name in basic):
            return [name]
        if name in (*if_aligned, "all") or not (own or basic):
            self._report_alignment(scalar.at, type_, "this operation")
        elif name is None:
            remedy = nearest(scalar.text, ["all", *own, *basic])
            self._reader.report(scalar.at, f"unknown operation {quoted(scalar.text)}", remedy)
        else:
            choices = ", ".join(own or basic)
            remedy = f"move {type_.name} to an entry without it, with any of {choices}"
            self._reader.report(scalar.at, f"{type_.name} has no operation {name!r} here", remedy)
        return []


def _requirement(text: str) -> str | None:
    return "native" if text.lower() == "native" else None
