"""Reads the sections whose entries add up: `atomics`, `reducers`, `scatter` and `buffers`."""

from dataclasses import replace

from ..catalog.expressions import Expression, offered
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
        self.expressions = {
            name: dict(sorted(own.items())) for name, own in types.expressions.items() if own
        }
        self.must_be_native: dict[tuple[str, Type, str], Location] = {}

    def variants(self, node: Node | None, section: str) -> dict[Type, tuple[str, ...]]:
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
                if not self._has_level(type_, at, section, bool(written)):
                    continue
                named.setdefault(type_, set())
                for scalar in written.values():
                    for name in self._operations(scalar, type_, section):
                        named[type_].add(name)
                        if native:
                            self.must_be_native.setdefault((section, type_, name), scalar.at)
        return {
            type_: tuple(name for name in self._offered(section, type_) if name in named[type_])
            for type_ in in_order(named)
        }

    def buffers(self, node: Node | None, implied: list[Type]) -> dict[Type, tuple[int, ...]]:
        """The rows of a reducer or a tile are buffers, so their types have one by default."""
        reader = self._reader
        named = {type_: {max(_DEFAULT_ALIGNMENT, type_.align)} for type_ in implied}
        for entry in reader.items(node):
            keys = reader.keys(entry, "an entry of `buffers`", ("types", "alignments"), ("types",))
            scalars = reader.scalars(keys.get("alignments"), "each alignment")
            given = {align: item for item in scalars if (align := reader.alignment(item))}
            for type_, _ in self._types.resolve_all(keys.get("types"), packed=True):
                for align, item in given.items():
                    check_alignment(reader, item, align, type_)
                default = max(_DEFAULT_ALIGNMENT, type_.align)
                named.setdefault(type_, set()).update(given or [default])
        return {type_: tuple(sorted(named[type_])) for type_ in in_order(named)}

    def _own(self, type_: Type) -> dict[str, Expression]:
        return self.expressions.get(type_.name, {})

    def _offered(self, section: str, type_: Type) -> list[str]:
        return offered(section, type_, self._own(type_))

    def _has_level(self, type_: Type, at: Location, section: str, names_some: bool) -> bool:
        """Whether the type can stand in this section at all."""
        if type_.kind == "aggregate" and section == "atomics":
            wrong = f"{type_.name} is an aggregate, whose fields no atomic changes at once"
            remedy = "list it under `reducers` instead"
        elif type_.kind == "custom" and not type_.is_word and section != "scatter":
            wrong = f"no atomic can hold the {type_.size} bytes of {type_.name}"
            remedy = "list it under `scatter` instead"
            remedy += ", or make it one of the `aggregates`" * (section == "reducers")
        elif section == "atomics":
            if type_.align < type_.cell_align:
                self._report_alignment(at, type_, "an atomic cell")
            return True
        elif self._offered(section, replace(type_, align=type_.cell_align)):
            return True
        elif type_.kind == "custom" and names_some:
            wrong = f"`{section}` may reorder updates, which may be wrong for {type_.name}"
            remedy = "give its operation an `identity`, which promises that order doesn't matter"
            remedy += ", or list it under `atomics` instead" * type_.is_word
        else:
            wrong = f"{type_.name} has no operation under `{section}`"
            remedy = "list it under `atomics` instead"
        self._reader.report(at, wrong, remedy)
        return False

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
        if not self._types.has_own_names:
            for scalar in operations:
                self._reader.choice(
                    scalar, "operation", synonyms.operation_name, synonyms.ALL_OPERATIONS
                )

    def _operations(self, scalar: Scalar, type_: Type, section: str) -> list[str]:
        own = self._offered(section, type_)
        if_aligned = self._offered(section, replace(type_, align=type_.cell_align))
        basic = basic_operations(type_) if section == "atomics" else ()
        expressions = self._own(type_)
        name = synonyms.operation_among(scalar.text, [*own, *expressions])
        if name == "all" and (own or basic):
            return own
        if name and (name in own or name in basic):
            return [name]
        if name in (*if_aligned, "all") or not (own or basic):
            self._report_alignment(scalar.at, type_, "this operation")
        elif name in expressions and section != "atomics" and not expressions[name].start:
            wrong = f"`{section}` may reorder updates, and the operation {name!r} has no identity"
            remedy = "give it an `identity`, which promises that order doesn't matter"
            self._reader.report(scalar.at, wrong, remedy)
        elif name in expressions:
            wrong = f"{name!r} needs the whole value, and no atomic can hold {type_.size} bytes"
            self._reader.report(scalar.at, wrong, "use it under `scatter`, with an `identity`")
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
