"""Takes values of the expected shape out of nodes. What doesn't fit is reported and left out."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ..errors import Problems, nearest, quoted
from . import synonyms
from .cpp_names import name_fault
from .document import Mapping, Node, Scalar, Sequence, is_null

T = TypeVar("T")

MAX_ALIGNMENT = 4096
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Reader:
    def __init__(self, problems: Problems) -> None:
        self.report = problems.add

    def entries(self, node: Node | None, what: str) -> list[tuple[Scalar, Node]]:
        if node is None or is_null(node):
            return []
        if isinstance(node, Mapping):
            return node.entries
        self.report(node.at, f"{what} must be a mapping", "write `key: value` lines")
        return []

    def keys(
        self, node: Node | None, what: str, known: tuple[str, ...], required: tuple[str, ...] = ()
    ) -> dict[str, Node]:
        found: dict[str, Node] = {}
        misspelt = False
        for key, value in self.entries(node, what):
            name = key.text.strip().lower().replace("-", "_")
            if name in found:
                self.report(key.at, f"duplicate key {quoted(key.text)}", "merge the two")
            elif name in known:
                found[name] = value
            elif not name.startswith("x_"):  # A place for anchors.
                misspelt = True
                remedy = nearest(name, known)
                self.report(key.at, f"unknown key {quoted(key.text)} in {what}", remedy)
        if node is not None and not misspelt and (isinstance(node, Mapping) or is_null(node)):
            for name in required:
                if not self.items(found.get(name)):
                    self.report(node.at, f"{what} has no `{name}`", f"add `{name}:` with a value")
        return found

    def items(self, node: Node | None) -> list[Node]:
        """A single value counts as a list of one. An alias that repeats an item adds nothing."""
        if node is None or is_null(node):
            return []
        items = node.items if isinstance(node, Sequence) else [node]
        return list({id(item): item for item in items}.values())

    def scalar(self, node: Node | None, what: str) -> Scalar | None:
        if node is None or is_null(node):
            return None
        if isinstance(node, Scalar):
            return Scalar(node.at, node.text.strip(), lines=node.lines)
        self.report(node.at, f"{what} must be a single value", "remove the brackets, or quote it")
        return None

    def scalars(self, node: Node | None, what: str) -> list[Scalar]:
        """Also takes `a, b` without brackets, and lists within lists, as aliases make them."""
        found = []
        pending = self.items(node)[::-1]
        while pending:
            item = pending.pop()
            if isinstance(item, Sequence):
                pending += item.items[::-1]
            elif scalar := self.scalar(item, what):
                parts = [part.strip() for part in scalar.text.split(",")]
                found += [Scalar(scalar.at, part) for part in dict.fromkeys(parts) if part]
        return found

    def choice(
        self, scalar: Scalar, what: str, parse: Callable[[str], T | None], known: Iterable[str]
    ) -> T | None:
        value = parse(scalar.text)
        if value is None:
            wrong = f"unknown {what} {quoted(scalar.text)}"
            self.report(scalar.at, wrong, nearest(scalar.text, known))
        return value

    def choices(
        self, node: Node | None, what: str, parse: Callable[[str], T | None], known: Iterable[str]
    ) -> set[T]:
        values = (
            self.choice(item, what, parse, known) for item in self.scalars(node, f"each {what}")
        )
        return {value for value in values if value is not None}

    def number(self, node: Node | None, what: str) -> int | None:
        if (scalar := self.scalar(node, what)) is None:
            return None
        value = synonyms.number(scalar.text)
        if value is None:
            wrong = f"{what} {quoted(scalar.text)} is no whole number"
            self.report(scalar.at, wrong, "write it in digits alone")
        return value

    def switch(self, node: Node | None, what: str, default: bool = True) -> bool:
        if (scalar := self.scalar(node, what)) is None:
            return default
        if scalar.text.lower() not in _SWITCH:
            self.report(scalar.at, f"{what} can't be {quoted(scalar.text)}", "write true or false")
        return _SWITCH.get(scalar.text.lower(), default)

    def alignment(
        self, node: Node | None, remedy: str = "use one that is no less than the type's, such as 16"
    ) -> int | None:
        value = self.number(node, "the alignment")
        if node is None or value is None:
            return None
        if value.bit_count() != 1 or value > MAX_ALIGNMENT:
            wrong = f"the alignment {value} is no power of two up to {MAX_ALIGNMENT}"
            self.report(node.at, wrong, remedy)
            return None
        return value

    def name(self, key: Scalar, what: str, taken: dict[str, str]) -> bool:
        """Checks a C++ name and enters it in `taken`. Case doesn't tell names apart, as some file
        systems don't."""
        if fault := name_fault(key.text, what):
            self.report(key.at, f"the {what} name {quoted(key.text)} {fault}", "rename it")
            return False
        if holder := taken.get(key.text.lower()):
            self.report(key.at, f"the {what} name {key.text!r} collides with {holder}", "rename it")
            return False
        taken[key.text.lower()] = f"the {what} {key.text!r} {key.at}"
        return True
