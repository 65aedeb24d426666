"""Reads YAML into located nodes. Scalars stay text, so `016` and `12.10` mean what they say."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError, Location, Problems, quoted

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
# These two count every use of an alias as a copy.
MAX_VALUES = 100_000
MAX_CHARACTERS = 4 << 20


@dataclass(slots=True)
class Scalar:
    at: Location
    text: str
    plain: bool = True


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


def read_document(path: Path, problems: Problems) -> Node:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}; name a config file, or write one with `cusmith init`"
        ) from error
    if len(data) > MAX_BYTES:
        raise problems.fatal(Location(), "the file is over 1 MiB", "split it into several configs")
    try:
        documents = _Composer(data, problems).documents()
    except yaml.reader.ReaderError as error:
        before = data[: error.position]
        at = Location(before.count(b"\n") + 1, len(before) - before.rfind(b"\n"))
        raise problems.fatal(at, f"unreadable text ({error.reason})", "save as UTF-8") from error
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, data, problems) from error
    if not documents:
        raise problems.fatal(
            Location(), "the file is empty", "add a section such as `atomics`; see `cusmith init`"
        )
    for extra in documents[1:]:
        problems.add(extra.at, "a second YAML document", "remove the `---` above it")
    return documents[0]


def _location(mark: Any) -> Location:
    return Location(mark.line + 1, mark.column + 1) if mark else Location()


def _syntax_error(error: yaml.MarkedYAMLError, data: bytes, problems: Problems) -> InputError:
    at = _location(error.problem_mark)
    lines = data.replace(b"\0", b"").split(b"\n")[: at.line]
    line = lines[-1]
    if b"\t" in line[: at.column]:
        return problems.fatal(at, "a tab", "YAML indents with spaces only")
    if b"```" in line:
        return problems.fatal(at, "a Markdown code fence", "remove the lines with backticks")
    # After a key, it turns the entry into text, and the error comes on a later line.
    for number, earlier in enumerate(lines, start=1):
        if column := earlier.partition(b"#")[0].find(b"\xc2\xa0") + 1:
            return problems.fatal(Location(number, column), "a no-break space", "type plain spaces")
    began = f" {error.context} from line {_location(error.context_mark).line}"
    return problems.fatal(
        at,
        f"{error.problem}{began if error.context else ''}",
        "check the indentation and brackets, and quote text with `: ` or a leading symbol",
    )


class _Composer:
    """Builds nodes from events, and stops at a limit before the work is done."""

    def __init__(self, data: bytes, problems: Problems) -> None:
        self._events = yaml.parse(data, Loader=yaml.CSafeLoader)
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
            node = Scalar(at, event.value, plain=not event.style)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Sequence(at, self._children(depth))
        else:
            node = self._mapping(at, self._children(depth))
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values, self._characters - characters
        return node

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
                    f"merge it with the one on line {own[key.text][0].at.line}",
                )
            else:
                own[key.text] = entries[key.text] = key, value
        return Mapping(at, list(entries.values()))
