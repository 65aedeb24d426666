"""Turns a config file into a Config. What is wrong is reported and left out."""

import os
from collections.abc import Callable
from pathlib import Path

from ..catalog.architectures import DEFAULT_ARCHITECTURES, ORDERS, SCOPES, SHARED_KIB
from ..catalog.operations import BASIC_OPERATIONS, atomic_operations
from ..catalog.reducers import reducer_operations
from ..catalog.scatter import scatter_operations
from ..catalog.types import Type
from ..errors import Location, Problems, nearest, quoted
from . import synonyms
from .cpp_names import name_fault
from .document import Node, Scalar, read_document
from .model import Config
from .reader import Reader
from .shared import read_shared_memory
from .source import Source
from .types import TypeTable, check_alignment, in_order

_SECTIONS = (
    "namespace", "architectures", "scopes", "orders", "atomics", "reducers", "scatter",
    "buffers", "shared_memory", "custom_types", "format",
)  # fmt: skip
STYLES = ("LLVM", "GNU", "Google", "Chromium", "Microsoft", "Mozilla", "WebKit")
# At the top level, the toolkit and the C library already have these.
_TAKEN_NAMESPACES = ("std", "cuda", "main", "half", "half2", "dim3", "min", "max", "time", "index")
_MAX_NAMESPACES = 8
_DEFAULT_ALIGNMENT = 16


def read_config(source: Source, problems: Problems) -> Config:
    reader = Reader(problems)
    keys = reader.keys(read_document(source, problems), "the config", _SECTIONS)

    known = [str(number) for number in SHARED_KIB]
    given = reader.choices(keys.get("architectures"), "architecture", synonyms.architecture, known)
    architectures = tuple(sorted(given)) or DEFAULT_ARCHITECTURES
    orders = reader.choices(keys.get("orders"), "order", synonyms.order_name, ORDERS)
    scopes = reader.choices(keys.get("scopes"), "scope", synonyms.scope_name, SCOPES)
    types = TypeTable(reader, keys.get("custom_types"))
    entries = _Entries(reader, types)
    reducers = entries.variants(keys.get("reducers"), "reducers", reducer_operations)
    scatter = entries.variants(keys.get("scatter"), "scatter", scatter_operations)

    return Config(
        namespace=_namespace(reader, keys.get("namespace")),
        architectures=architectures,
        orders=tuple(order for order in ORDERS if order in orders or order == "relaxed"),
        scopes=tuple(scope for scope in SCOPES if scope in scopes or scope == "device"),
        atomics=entries.variants(keys.get("atomics"), "atomics", atomic_operations),
        reducers=reducers,
        scatter=scatter,
        buffers=entries.buffers(keys.get("buffers"), implied=[*reducers, *scatter]),
        shared_memory=read_shared_memory(reader, types, keys["shared_memory"], architectures)
        if "shared_memory" in keys
        else None,
        style=_style(reader, keys.get("format"), source.folder),
        must_be_native=entries.must_be_native,
    )


def _namespace(reader: Reader, node: Node | None) -> str:
    if (scalar := reader.scalar(node, "`namespace`")) is None:
        return "cusmith"
    parts = [part.strip() for part in scalar.text.removeprefix("::").split("::")]
    remedy = "write C++ names joined by `::`, such as acme::gpu"
    if len(parts) > _MAX_NAMESPACES:
        reader.report(scalar.at, f"the namespace is over {_MAX_NAMESPACES} deep", remedy)
    for part in parts[:_MAX_NAMESPACES]:
        if fault := name_fault(part):
            reader.report(scalar.at, f"the namespace {quoted(part)} {fault}", remedy)
    if parts[0] in _TAKEN_NAMESPACES or "std" in parts:
        wrong = f"the namespace {quoted(scalar.text)} collides with a name of C++ or CUDA"
        reader.report(scalar.at, wrong, "choose one of your own")
    return "::".join(parts)


def _style(reader: Reader, node: Node | None, folder: Path) -> Path | str | None:
    keys = reader.keys(node, "`format`", ("style",))
    if (scalar := reader.scalar(keys.get("style"), "`style`")) is None:
        return None
    for style in STYLES:
        if style.lower() == scalar.text.lower():
            return style
    path = folder / (".clang-format" if scalar.text == "file" else scalar.text)
    if not os.path.isfile(path):  # Path.is_file raises for a name that is too long.
        remedy = f"give a path from the config's folder, or one of {', '.join(STYLES)}"
        reader.report(scalar.at, f"there is no style file {quoted(scalar.text)}", remedy)
    return path


class _Entries:
    """The sections whose entries add up."""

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
                named.setdefault(type_, set())
                for scalar in written.values():
                    for name in self._operations(
                        scalar, type_, own, BASIC_OPERATIONS if atomic else ()
                    ):
                        named[type_].add(name)
                        if native:
                            self.must_be_native.setdefault((section, type_, name), scalar.at)
        return {
            type_: tuple(name for name in offered(type_) if name in named[type_])
            for type_ in in_order(named)
        }

    def buffers(self, node: Node | None, implied: list[Type]) -> dict[Type, tuple[int, ...]]:
        """A reducer's rows are buffers, so its types have one at the default alignment."""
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
            wrong = (
                f"a reducer may reorder updates, which is not known to be right for {type_.name}"
            )
            self._reader.report(at, wrong, "list it under `atomics`, or say what it is `like`")
            return False
        if type_.align != type_.size:
            wrong = f"an atomic cell is aligned to its size, but {type_.name} only to {type_.align}"
            self._reader.report(
                at, wrong, f"declare it alignas({type_.size}), and say so in `align`"
            )
        return True

    def _check_spelling(self, operations: list[Scalar]) -> None:
        """For an entry whose types are all in error. A custom operation can have any name."""
        if not self._types.has_custom_types:
            for scalar in operations:
                self._reader.choice(
                    scalar, "operation", synonyms.operation_name, synonyms.ALL_OPERATIONS
                )

    def _operations(
        self, scalar: Scalar, type_: Type, own: list[str], basic: tuple[str, ...]
    ) -> list[str]:
        exact = [name for name in own if name.lower() == scalar.text.lower().removeprefix("fetch_")]
        name = exact[0] if exact else synonyms.operation_name(scalar.text)
        if name == "all":
            return own
        if name and (name in own or name in basic):
            return [name]
        if name is None:
            known = [*own, *basic] if type_.custom else synonyms.ALL_OPERATIONS
            remedy = nearest(scalar.text, ["all", *known])
            self._reader.report(scalar.at, f"unknown operation {quoted(scalar.text)}", remedy)
        else:
            remedy = f"give it an entry of its own, with any of {', '.join(own or basic)}"
            self._reader.report(scalar.at, f"{type_.name} has no operation {name!r} here", remedy)
        return []


def _requirement(text: str) -> str | None:
    return "native" if text.lower() == "native" else None
