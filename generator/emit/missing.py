"""The headers that explain, as a compile error, what a config lacks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..catalog.operations import atomic_operations, basic_operations, tag_name
from ..catalog.reducers import reducer_operations
from ..catalog.scatter import scatter_operations
from ..catalog.types import TYPES, Type
from ..config.model import Config
from ..config.reader import MAX_ALIGNMENT
from .render import File


@dataclass(frozen=True)
class Offer:
    """An operation or an alignment that a config can give a type."""

    # As an entry writes it; empty for what comes with every entry.
    name: str
    shown: str
    # What the calls that need it ask for.
    tags: tuple[str, ...]


def missing_headers() -> Iterator[File]:
    yield _header("atomic", "atomic", "atomics", "operations", _atomics)
    yield _header("reducer", "reducer", "reducers", "operations", _offers(reducer_operations))
    yield _header("scatter", "scatter", "scatter", "operations", _offers(scatter_operations))
    yield _header("memory", "buffer", "buffers", "alignments", _alignments)


def absent_header(config: Config) -> File:
    """`config` has what its sections imply, and those real classes need no stand-in."""

    def tags(offered: Callable[[Type], list[str]]) -> dict[str, str]:
        return {name: tag_name(name) for type_ in TYPES.values() for name in offered(type_)}

    sections = {}
    if not config.scatter:
        sections["scatter"] = tags(scatter_operations)
    if not config.reducers:
        sections["reducers"] = tags(reducer_operations)
    if not config.buffers and not config.shared_memory:
        sections["buffers"] = {}
    return File("absent.cuh", "absent.cuh", {"sections": sections})


def _offers(offered: Callable[[Type], list[str]]) -> Callable[[Type], list[Offer]]:
    return lambda type_: [Offer(name, name, (f"op::{tag_name(name)}",)) for name in offered(type_)]


def _atomics(type_: Type) -> list[Offer]:
    names = () if type_.kind == "packed" else basic_operations(type_)
    basic = Offer("", ", ".join(names), tuple(f"op::{name}" for name in names))
    return [basic] * bool(names) + _offers(atomic_operations)(type_)


def _alignments(type_: Type) -> list[Offer]:
    powers = (2**power for power in range(MAX_ALIGNMENT.bit_length()))
    return [Offer(str(n), str(n), (f"aligned_to<{n}>",)) for n in powers if n >= type_.align]


def _header(
    level: str, family: str, section: str, key: str, offers: Callable[[Type], list[Offer]]
) -> File:
    groups: dict[tuple[Offer, ...], list[Type]] = {}
    for type_ in TYPES.values():
        groups.setdefault(tuple(offers(type_)), []).append(type_)
    context = {
        "family": family,
        "section": section,
        "key": key,
        "groups": groups,
        "listable": [type_ for type_ in TYPES.values() if offers(type_)],
        "every": list(dict.fromkeys(offer for group in groups for offer in group)),
    }
    return File(f"detail/{level}/missing.cuh", "missing.cuh", context)
