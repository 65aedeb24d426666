"""Turns a config file into a Config. What is wrong is reported and left out."""

import os
import re
from pathlib import Path

from ..catalog.architectures import DEFAULT_ARCHITECTURES, ORDERS, SCOPES, SHARED_KIB
from ..errors import Problems, quoted
from . import synonyms
from .aggregates import read_aggregates
from .cpp_names import name_fault, outermost_namespace_fault
from .custom_operations import read_custom_operations
from .document import Node, read_document
from .entries import Entries
from .model import Config
from .reader import Reader
from .shared import read_shared_memory
from .source import Source
from .types import TypeTable

_SECTIONS = (
    "namespace", "architectures", "scopes", "orders", "atomics", "reducers", "scatter",
    "buffers", "shared_memory", "custom_types", "custom_operations", "aggregates", "format",
    "host", "tests", "include_dirs",
)  # fmt: skip
STYLES = ("LLVM", "GNU", "Google", "Chromium", "Microsoft", "Mozilla", "WebKit")
_MAX_NAMESPACES = 8


def read_config(source: Source, problems: Problems) -> Config:
    reader = Reader(problems)
    keys = reader.keys(read_document(source, problems), "the config", _SECTIONS)

    known = [str(number) for number in SHARED_KIB]
    given = reader.choices(keys.get("architectures"), "architecture", synonyms.architecture, known)
    architectures = tuple(sorted(given)) or DEFAULT_ARCHITECTURES
    orders = reader.choices(keys.get("orders"), "order", synonyms.order_name, ORDERS)
    scopes = reader.choices(keys.get("scopes"), "scope", synonyms.scope_name, SCOPES)
    namespace = _namespace(reader, keys.get("namespace"))
    types = TypeTable(reader, keys.get("custom_types"), namespace)
    read_custom_operations(reader, types, keys.get("custom_operations"))
    read_aggregates(reader, types, keys.get("aggregates"), namespace)
    entries = Entries(reader, types)
    reducers = entries.variants(keys.get("reducers"), "reducers")
    scatter = entries.variants(keys.get("scatter"), "scatter")
    for type_ in scatter:
        types.check_no_twin(type_.part, f"remove it, since a scatter of {type_.name} needs that")
    shared = None
    if "shared_memory" in keys:
        shared = read_shared_memory(reader, types, keys["shared_memory"], architectures)
    with_buffers = [*reducers, *scatter, *(shared.buffer_types if shared else ())]

    return Config(
        namespace=namespace,
        architectures=architectures,
        orders=tuple(order for order in ORDERS if order in orders or order == "relaxed"),
        scopes=tuple(scope for scope in SCOPES if scope in scopes or scope == "device"),
        atomics=entries.variants(keys.get("atomics"), "atomics"),
        reducers=reducers,
        scatter=scatter,
        buffers=entries.buffers(keys.get("buffers"), implied=with_buffers),
        shared_memory=shared,
        expressions=entries.expressions,
        host=reader.switch(keys.get("host"), "`host`"),
        tests=reader.switch(keys.get("tests"), "`tests`"),
        include_dirs=_include_dirs(reader, keys.get("include_dirs"), source.folder),
        style=_style(reader, keys.get("format"), source.folder),
        must_be_native=entries.must_be_native,
    )


def _namespace(reader: Reader, node: Node | None) -> str:
    if (scalar := reader.scalar(node, "`namespace`")) is None:
        return "cusmith"
    parts = [part.strip() for part in scalar.text.removeprefix("::").split("::")]
    remedy = "choose names of your own, joined by `::`, such as acme::gpu"
    if len(parts) > _MAX_NAMESPACES:
        reader.report(scalar.at, f"the namespace is over {_MAX_NAMESPACES} deep", remedy)
    for depth, part in enumerate(parts[:_MAX_NAMESPACES]):
        if fault := name_fault(part, "namespace"):
            reader.report(scalar.at, f"the namespace {quoted(part)} {fault}", remedy)
        elif depth == 0 and (fault := outermost_namespace_fault(part)):
            nest = f"put it inside one of your own, such as acme::{part}"
            reader.report(scalar.at, f"the namespace {quoted(part)} {fault}", nest)
    return "::".join(parts)


def _include_dirs(reader: Reader, node: Node | None, folder: Path) -> tuple[Path, ...]:
    found = []
    for item in reader.items(node):
        if (scalar := reader.scalar(item, "each folder")) is None:
            continue
        path = folder / scalar.text.replace("\\", "/")
        if not scalar.text.isprintable() or re.search(r"[;$]", scalar.text):
            wrong = f"the folder {quoted(scalar.text)} holds a character that CMake would misread"
            reader.report(scalar.at, wrong, "list each folder apart, by its plain path")
        elif not os.path.isdir(path):
            wrong = f"there is no folder {quoted(scalar.text)}"
            reader.report(scalar.at, wrong, "give a path from the config's folder")
        found.append(path)
    return tuple(dict.fromkeys(found))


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
