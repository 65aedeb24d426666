"""Turns a config file into a Config, or reports all that is wrong with it."""

import os
from collections.abc import Callable
from pathlib import Path

from . import spellings
from .atomics import plan_atomic
from .catalog import (
    BASIC_OPERATIONS,
    DEFAULT_ARCHITECTURES,
    ORDERS,
    SCOPES,
    SHARED_KIB,
    Type,
    atomic_operations,
    reducer_operations,
)
from .cells import Cell
from .config import Config
from .cpp_names import name_fault
from .document import Node, Scalar, read_document
from .errors import Location, Problems, nearest, quoted
from .fields import Fields
from .read_shared import read_shared_memory
from .read_types import TypeTable, check_alignment, in_order
from .reducers import plan_reducer

_SECTIONS = (
    "namespace", "architectures", "scopes", "orders", "atomics", "reducers", "buffers",
    "shared_memory", "custom_types", "format",
)  # fmt: skip
_STYLES = ("LLVM", "GNU", "Google", "Chromium", "Microsoft", "Mozilla", "WebKit")
# At the top level, the toolkit and the C library already have these.
_TAKEN_NAMESPACES = ("std", "cuda", "main", "half", "half2", "dim3", "min", "max", "time", "index")
_MAX_NAMESPACES = 8
_DEFAULT_ALIGNMENT = 16


def read_config(path: Path) -> Config:
    problems = Problems(str(path))
    fields = Fields(problems)
    keys = fields.keys(read_document(path, problems), "the config", _SECTIONS)

    known = [str(number) for number in SHARED_KIB]
    given = fields.choices(keys.get("architectures"), "architecture", spellings.architecture, known)
    architectures = tuple(sorted(given)) or DEFAULT_ARCHITECTURES
    orders = fields.choices(keys.get("orders"), "order", spellings.order_name, ORDERS)
    scopes = fields.choices(keys.get("scopes"), "scope", spellings.scope_name, SCOPES)
    types = TypeTable(fields, keys.get("custom_types"))
    rows = _Rows(fields, types, architectures)
    reducers = rows.cells(keys.get("reducers"), "reducers", reducer_operations, plan_reducer)

    config = Config(
        namespace=_namespace(fields, keys.get("namespace")),
        architectures=architectures,
        orders=tuple(order for order in ORDERS if order in orders or order == "relaxed"),
        scopes=tuple(scope for scope in SCOPES if scope in scopes or scope == "device"),
        atomics=rows.cells(keys.get("atomics"), "atomics", atomic_operations, plan_atomic),
        reducers=reducers,
        buffers=rows.buffers(keys.get("buffers"), implied=list(reducers)),
        shared_memory=read_shared_memory(fields, types, keys["shared_memory"], architectures)
        if "shared_memory" in keys
        else None,
        style=_style(fields, keys.get("format"), path.parent),
    )
    problems.raise_any()
    return config


def _namespace(fields: Fields, node: Node | None) -> str:
    if (scalar := fields.scalar(node, "`namespace`")) is None:
        return "cusmith"
    parts = [part.strip() for part in scalar.text.removeprefix("::").split("::")]
    remedy = "write C++ names joined by `::`, such as acme::gpu"
    if len(parts) > _MAX_NAMESPACES:
        fields.report(scalar.at, f"the namespace is over {_MAX_NAMESPACES} deep", remedy)
    for part in parts[:_MAX_NAMESPACES]:
        if fault := name_fault(part):
            fields.report(scalar.at, f"the namespace {quoted(part)} {fault}", remedy)
    if parts[0] in _TAKEN_NAMESPACES or "std" in parts:
        wrong = f"the namespace {quoted(scalar.text)} collides with a name of C++ or CUDA"
        fields.report(scalar.at, wrong, "choose one of your own")
    return "::".join(parts)


def _style(fields: Fields, node: Node | None, folder: Path) -> Path | str | None:
    keys = fields.keys(node, "`format`", ("style",))
    if (scalar := fields.scalar(keys.get("style"), "`style`")) is None:
        return None
    for style in _STYLES:
        if style.lower() == scalar.text.lower():
            return style
    path = folder / (".clang-format" if scalar.text == "file" else scalar.text)
    if not os.path.isfile(path):  # Path.is_file raises for a name that is too long.
        remedy = f"give a path from the config's folder, or one of {', '.join(_STYLES)}"
        fields.report(scalar.at, f"there is no style file {quoted(scalar.text)}", remedy)
    return path


class _Rows:
    """The sections whose rows add up."""

    def __init__(self, fields: Fields, types: TypeTable, architectures: tuple[int, ...]) -> None:
        self._fields = fields
        self._types = types
        self._architectures = architectures

    def cells(
        self,
        node: Node | None,
        section: str,
        offered: Callable[[Type], list[str]],
        plan: Callable[[Type, str], Cell],
    ) -> dict[Type, tuple[str, ...]]:
        fields = self._fields
        atomic = section == "atomics"
        named: dict[Type, set[str]] = {}
        for row in fields.items(node):
            required = ("types",) if atomic else ("types", "operations")
            keys = fields.keys(
                row, f"a row of `{section}`", ("types", "operations", "require"), required
            )
            native = fields.choices(keys.get("require"), "requirement", _requirement, ["native"])
            written = {
                item.text: item for item in fields.scalars(keys.get("operations"), "each operation")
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
                            self._check_native(plan(type_, name), scalar.at)
        return {
            type_: tuple(name for name in offered(type_) if name in named[type_])
            for type_ in in_order(named)
        }

    def buffers(self, node: Node | None, implied: list[Type]) -> dict[Type, tuple[int, ...]]:
        """A reducer's rows are buffers, so its types have one at the default alignment."""
        fields = self._fields
        named = {type_: {_DEFAULT_ALIGNMENT} for type_ in implied}
        for row in fields.items(node):
            keys = fields.keys(row, "a row of `buffers`", ("types", "alignments"), ("types",))
            scalars = fields.scalars(keys.get("alignments"), "each alignment")
            given = {align: item for item in scalars if (align := fields.alignment(item))}
            for type_, _ in self._types.resolve_all(keys.get("types"), packed=True):
                for align, item in given.items():
                    check_alignment(fields, item, align, type_)
                named.setdefault(type_, set()).update(given or [_DEFAULT_ALIGNMENT])
        return {type_: tuple(sorted(named[type_])) for type_ in in_order(named)}

    def _can_be_cell(self, type_: Type, at: Location, section: str) -> bool:
        if section == "reducers" and type_.kind == "custom":
            wrong = (
                f"a reducer may reorder updates, which is not known to be right for {type_.name}"
            )
            self._fields.report(at, wrong, "list it under `atomics`, or say what it is `like`")
            return False
        if type_.align != type_.size:
            wrong = f"an atomic cell is aligned to its size, but {type_.name} only to {type_.align}"
            self._fields.report(
                at, wrong, f"declare it alignas({type_.size}), and say so in `align`"
            )
        return True

    def _check_spelling(self, operations: list[Scalar]) -> None:
        """For a row whose types are all in error. A custom type's operations can have any name."""
        if not self._types.has_custom_types:
            for scalar in operations:
                self._fields.choice(
                    scalar, "operation", spellings.operation_name, spellings.ALL_OPERATIONS
                )

    def _operations(
        self, scalar: Scalar, type_: Type, own: list[str], basic: tuple[str, ...]
    ) -> list[str]:
        exact = [name for name in own if name.lower() == scalar.text.lower().removeprefix("fetch_")]
        name = exact[0] if exact else spellings.operation_name(scalar.text)
        if name == "all":
            return own
        if name and (name in own or name in basic):
            return [name]
        if name is None:
            known = [*own, *basic] if type_.custom else spellings.ALL_OPERATIONS
            remedy = nearest(scalar.text, ["all", *known])
            self._fields.report(scalar.at, f"unknown operation {quoted(scalar.text)}", remedy)
        else:
            remedy = f"give it a row of its own, with any of {', '.join(own or basic)}"
            self._fields.report(scalar.at, f"{type_.name} has no operation {name!r} here", remedy)
        return []

    def _check_native(self, cell: Cell, at: Location) -> None:
        failing = [
            f"sm_{sm}"
            for sm in self._architectures
            if cell.verdict(sm, "global").method not in ("hardware", "stand-in")
        ]
        if failing:
            wrong = f"{cell.type.name} {cell.operation} would loop on {', '.join(failing)}"
            self._fields.report(at, wrong, "remove `require: native`, or move it to another row")


def _requirement(text: str) -> str | None:
    return "native" if text.lower() == "native" else None
