"""The headers that explain, as a compile error, what a config lacks."""

from collections.abc import Callable, Iterator

from ..catalog.operations import atomic_operations, basic_operations, tag_name
from ..catalog.reducers import reducer_operations
from ..catalog.scatter import scatter_operations
from ..catalog.types import TYPES, Type
from ..config.reader import MAX_ALIGNMENT
from .render import File

# What a call can ask for: in C++, and as a config writes it.
Offers = tuple[tuple[str, str], ...]

_ALIGNMENTS = [2**power for power in range(MAX_ALIGNMENT.bit_length())]


def missing_headers() -> Iterator[File]:
    def atomics(type_: Type) -> list[str]:
        return [*basic_operations(type_), *atomic_operations(type_)]

    for family, section, offered in (
        ("atomic", "atomics", atomics),
        ("reducer", "reducers", reducer_operations),
        ("scatter", "scatter", scatter_operations),
    ):
        offers = {type_: _operations(type_, offered) for type_ in TYPES.values()}
        yield _header(family, family, section, "operations", offers)
    offers = {type_: _alignments(type_) for type_ in TYPES.values()}
    yield _header("memory", "buffer", "buffers", "alignments", offers)


def _operations(type_: Type, offered: Callable[[Type], list[str]]) -> Offers:
    names = [] if type_.kind == "packed" else offered(type_)
    return tuple((f"op::{tag_name(name)}", name) for name in names)


def _alignments(type_: Type) -> Offers:
    return tuple((f"aligned_to<{n}>", str(n)) for n in _ALIGNMENTS if n >= type_.align)


def _header(level: str, family: str, section: str, key: str, offers: dict[Type, Offers]) -> File:
    groups: dict[Offers, list[Type]] = {}
    for type_, its_offers in offers.items():
        groups.setdefault(its_offers, []).append(type_)
    every = list(dict.fromkeys(offer for group in groups for offer in group))
    context = {"family": family, "section": section, "key": key, "groups": groups, "every": every}
    return File(f"detail/{level}/missing.cuh", "missing.cuh", context)
