"""Counts the wavefronts in which an access covers a tile once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import gcd, lcm

from ..catalog.architectures import BANK_BYTES
from ..catalog.banks import BANKS, FRAGMENTS, MATRIX_ROWS, PIECE_BYTES, lanes_served
from ..config.shared_model import Tile
from .arrangements import Arrangement

# The row and column of each lane that one wavefront would serve, if there were no conflict.
Lanes = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Pattern:
    """An access, as the groups of lanes that differ, each with how often it occurs.

    Moving a block of lanes by its own height or width only renames the banks, in every arrangement.
    So a few groups stand for all, and the solver's time doesn't grow with the tile.
    """

    groups: Counter[Lanes]
    element_bytes: int
    # A lane moves `parts` times `width` bytes, with an instruction for each part.
    width: int
    parts: int = 1
    _counted: dict[Arrangement, int] = field(default_factory=dict)

    @property
    def least(self) -> int:
        return self.groups.total() * self.parts

    def wavefronts(self, arrangement: Arrangement) -> int:
        if arrangement not in self._counted:
            self._counted[arrangement] = self._count(arrangement)
        return self._counted[arrangement]

    def _count(self, arrangement: Arrangement) -> int:
        # A wide access takes aligned runs of banks, so each run can count as one bank.
        word = max(self.width, BANK_BYTES)
        banks = BANKS * BANK_BYTES // word
        total = 0
        for lanes, times in self.groups.items():
            starts = [arrangement.offset(*lane) * self.element_bytes for lane in lanes]
            for part in range(self.parts):
                words = {(start + part * self.width) // word for start in starts}
                total += times * max(Counter(each % banks for each in words).values())
        return total


def pattern(tile: Tile, access: str, panel_columns: int = 1) -> Pattern:
    """`panel_columns` is a multiple of the width of any panels that the pattern is to meet."""
    return _pattern(replace(tile, accesses=()), access, panel_columns)


# The search for clashes solves one tile for many sets of its accesses.
@lru_cache(maxsize=32)
def _pattern(tile: Tile, access: str, panel_columns: int) -> Pattern:
    size = tile.type.size
    if access in ("rows", "columns"):
        width = gcd(size, PIECE_BYTES)
        lanes = lanes_served(width)
        # Narrow elements conflict or not by their place in a word.
        groups = (
            _blocks(tile.rows, tile.columns, (1, lanes), 1, lcm(lanes, panel_columns))
            if access == "rows"
            else _blocks(tile.rows, tile.columns, (lanes, 1), 1, max(BANK_BYTES // width, 1))
        )
        return Pattern(groups, size, width, size // width)
    piece = PIECE_BYTES // size
    if access == "row_vectors":
        groups = _pieces_in_order(tile, piece, panel_columns)
    elif access == "wmma":
        fragment = FRAGMENTS[tile.type.like]
        rows, columns = (each - each % fragment.side for each in (tile.rows, tile.columns))
        shape = fragment.served_rows, fragment.served_bytes // PIECE_BYTES
        groups = _blocks(rows, columns, shape, piece, shape[1] * piece)
    else:
        height = MATRIX_ROWS if access == "ldmatrix" else lanes_served(PIECE_BYTES)
        groups = _blocks(tile.rows, tile.columns, (height, 1), piece, piece)
    return Pattern(groups, size, PIECE_BYTES)


def folded_columns(tile: Tile) -> Pattern:
    """`columns` by a warp that takes several of them, as it may where they are short."""
    size = tile.type.size
    width = gcd(size, PIECE_BYTES)
    across, rest = divmod(lanes_served(width), tile.rows)
    groups: Counter[Lanes] = Counter()
    if "columns" in tile.accesses and across > 1 and not rest:
        groups = _blocks(tile.rows, tile.columns, (tile.rows, across), 1, across * BANK_BYTES)
    return Pattern(groups, size, width, size // width)


def _blocks(
    rows: int, columns: int, shape: tuple[int, int], step: int, period: int
) -> Counter[Lanes]:
    """Lanes in blocks of `shape`, `step` columns apart. The banks repeat after `period` columns."""
    height, across = shape
    groups: Counter[Lanes] = Counter()
    for down, row_times in _runs(rows, height, height):
        for along, times in _runs(columns, across * step, period):
            groups[tuple((r, c) for r in down for c in along[::step])] += row_times * times
    return groups


def _runs(extent: int, length: int, period: int) -> Iterator[tuple[range, int]]:
    """The runs of `length` that cover `extent`, moved into the first period, with their counts."""
    whole = extent - extent % length
    for start in range(0, min(period, whole), length):
        yield range(start, start + length), len(range(start, whole, period))
    if whole < extent:
        yield range(whole % period, whole % period + extent - whole), 1


def _pieces_in_order(tile: Tile, piece: int, panel_columns: int) -> Counter[Lanes]:
    """Row after row, so a group may go on in the next row. After as many rows as a group has
    lanes, the groups repeat."""
    lanes = lanes_served(PIECE_BYTES)
    across = -(-tile.columns // piece)
    period = lcm(lanes * piece, panel_columns)
    groups: Counter[Lanes] = Counter()
    for rows, times in _runs(tile.rows, lanes, lanes):
        count = len(rows) * across
        for first in range(0, count, lanes):
            places = [divmod(each, across) for each in range(first, min(first + lanes, count))]
            if places[0][0] == places[-1][0]:
                moved = places[0][1] * piece // period * period
                groups[tuple((0, index * piece - moved) for _, index in places)] += times
            else:
                groups[tuple((row, index * piece) for row, index in places)] += times
    return groups
