"""Reads YAML, or a dict, into located nodes.

Scalars stay text, so `016` and `12.10` mean what they say.
"""

import json
import re
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import yaml

from ..errors import ConfigError, Location, Problems, quoted
from .source import Source

MAX_DEPTH = 32
# These two count every use of an alias as a copy.
MAX_VALUES = 100_000
MAX_CHARACTERS = 4 << 20
# Text that is pasted from a web page has these for its spaces, and invisible ones between.
_SPACES = dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " ")
_INVISIBLE = dict.fromkeys((0x200B, 0x2060, 0xFEFF), "")


@dataclass(slots=True)
class Scalar:
    at: Location
    text: str
    plain: bool = True
    # The lines as they were written, if there are several: YAML may have joined them.
    lines: tuple[str, ...] = ()


@dataclass(slots=True)
class Sequence:
    at: Location
    items: list["Node"] = field(default_factory=list)


@dataclass(slots=True)
class Mapping:
    at: Location
    entries: list[tuple[Scalar, "Node"]] = field(default_factory=list)


Node = Scalar | Sequence | Mapping


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.plain and node.text.lower() in ("", "~", "null")


def read_document(source: Source, problems: Problems) -> Node:
    if source.is_dict:
        return _nodes_of(json.loads(source.data), problems)
    text = _text(source.data, problems)
    try:
        documents = _Composer(text, problems).documents()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, problems) from error
    except (ValueError, OverflowError) as error:  # From the parser without libyaml.
        at = _end_of(text.partition("\\U")[0])
        raise problems.fatal(at, "an escape names no character", "remove it") from error
    if not documents:
        raise problems.fatal(
            Location(), "the file is empty", "add a section such as `atomics`; see `cusmith init`"
        )
    for extra in documents[1:]:
        problems.add(extra.at, "a second YAML document", "remove the `---` above it")
    return documents[0]


def _nodes_of(config: object, problems: Problems) -> Node:
    order = count(1)

    def node(value: object, path: str, depth: int, is_item: bool = False) -> Node:
        at = Location(next(order), path=path)
        if depth > MAX_DEPTH:
            raise problems.fatal(at, f"nested over {MAX_DEPTH} deep", "remove some levels")
        if isinstance(value, list):
            items = [node(v, f"{path}[{i}]", depth + 1, is_item=True) for i, v in enumerate(value)]
            return Sequence(at, items)
        if isinstance(value, dict):
            values = {k: node(v, f"{path}[{quoted(k)}]", depth + 1) for k, v in value.items()}
            return Mapping(at, [(Scalar(v.at, k), v) for k, v in values.items()])
        text = "" if value is None else str(value).translate(_SPACES | _INVISIBLE)
        # None may stand for a key that is left out, but an item has no default.
        if not text.strip() and (value is not None or is_item):
            problems.add(at, f"{value!r} names nothing", "put a value there, or leave it out")
        return Scalar(at, text, plain=value is None)

    return node(config, "", 0)


def _text(data: bytes, problems: Problems) -> str:
    try:
        # JSON allows the same encodings as YAML, and tells them apart in the same way.
        text = data.decode(json.detect_encoding(data)).translate(_SPACES | _INVISIBLE)
    except UnicodeDecodeError as error:
        at = _end_of(error.object[: error.start].decode(error.encoding, errors="replace"))
        raise problems.fatal(at, f"unreadable text ({error.reason})", "save as UTF-8") from error
    if bad := yaml.reader.Reader.NON_PRINTABLE.search(text):
        at = _end_of(text[: bad.start()])
        raise problems.fatal(at, f"the unreadable character {bad[0]!r}", "remove it")
    return text


def _end_of(text: str) -> Location:
    lines = f"{text}.".splitlines()
    return Location(len(lines), len(lines[-1]))


def _location(mark: Any) -> Location:
    return Location(mark.line + 1, mark.column + 1) if mark else Location()


def _syntax_error(error: yaml.MarkedYAMLError, text: str, problems: Problems) -> ConfigError:
    at = _location(error.problem_mark)
    line = "".join(text.splitlines()[at.line - 1 : at.line])
    if "\t" in line[: at.column]:
        return problems.fatal(at, "a tab", "type spaces, since YAML indents only with those")
    if "```" in line:
        return problems.fatal(at, "a Markdown code fence", "remove the lines with backticks")
    began = f" {error.context} from line {_location(error.context_mark).line}"
    return problems.fatal(
        at,
        f"{error.problem}{began if error.context else ''}",
        "check the indentation and brackets, and quote text with `: ` or a leading symbol",
    )


class _Composer:
    """Builds nodes from events, and stops at a limit before the work is done."""

    def __init__(self, text: str, problems: Problems) -> None:
        # PyYAML has the faster parser only where it was built with libyaml.
        self._events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._lines = text.splitlines()
        self._problems = problems
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._values = 0
        self._characters = 0

    def documents(self) -> list[Node]:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        nodes = [self._node(next(self._events), 0) for _ in starts]
        return [node for node in nodes if not is_null(node)]

    def _node(self, event: Any, depth: int) -> Node:
        at = _location(event.start_mark)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), at)
        if depth > MAX_DEPTH:
            raise self._problems.fatal(at, f"nested over {MAX_DEPTH} deep", "remove some levels")
        if event.tag and not re.fullmatch(r"tag:yaml\.org,2002:\w+", event.tag):
            wrong = f"a YAML tag, {quoted(event.tag)}"
            self._problems.add(at, wrong, "remove it, or quote the text")
        values, characters = self._values, self._characters
        self._count(at, 1, len(getattr(event, "value", "")))
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = Scalar(at, event.value, not event.style, self._written(event))
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Sequence(at, self._children(depth))
        else:
            node = self._mapping(at, self._children(depth))
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values, self._characters - characters
        return node

    def _written(self, event: Any) -> tuple[str, ...]:
        start, end = event.start_mark, event.end_mark
        if start.line == end.line:
            return ()
        lines = [*self._lines[start.line : end.line + 1], ""][: end.line - start.line + 1]
        return (lines[0][start.column :], *lines[1:-1], lines[-1][: end.column])

    def _children(self, depth: int) -> list[Node]:
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
        return children

    def _alias(self, name: str, at: Location) -> Node:
        if name not in self._anchors:
            raise self._problems.fatal(
                at, f"the alias {quoted(name)} has no finished anchor", "define the anchor above it"
            )
        node, values, characters = self._anchors[name]
        self._count(at, values, characters)
        return node

    def _count(self, at: Location, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            raise self._problems.fatal(
                at,
                f"with aliases expanded, the config is over {MAX_VALUES:,} values or 4 MiB of text",
                "repeat less, or split it into several configs",
            )

    def _mapping(self, at: Location, children: list[Node]) -> Mapping:
        """Keeps the written order, since a layout's regions have one. Own keys beat merged ones."""
        own: dict[str, tuple[Scalar, Node]] = {}
        entries: dict[str, tuple[Scalar, Node]] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                self._problems.add(key.at, "a key is a list or mapping", "write a plain name")
            elif key.plain and key.text == "<<":
                for source in value.items if isinstance(value, Sequence) else [value]:
                    if not isinstance(source, Mapping):
                        self._problems.add(key.at, "`<<` merges only mappings", "name one's alias")
                        continue
                    for entry in source.entries:
                        entries.setdefault(entry[0].text, entry)
            elif key.text in own:
                self._problems.add(
                    key.at,
                    f"duplicate key {quoted(key.text)}",
                    f"merge it with the one {own[key.text][0].at}",
                )
            else:
                own[key.text] = entries[key.text] = key, value
        return Mapping(at, list(entries.values()))
