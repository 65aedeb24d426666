"""The ways to lay a tile's elements out, among which the solver chooses."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd

from ..catalog.architectures import BANK_BYTES
from ..catalog.banks import (
    MATRIX_ROWS,
    PIECE_BYTES,
    TMA_ALIGNMENT,
    TMA_BOX_SIDE,
    TMA_ELEMENT_BYTES,
    TMA_MODES,
    WAVEFRONT_BYTES,
    WMMA_ALIGNMENT,
    lanes_served,
)
from ..config.shared_model import Tile


@dataclass(frozen=True)
class Swizzle:
    """A column is XORed with `row // rows % keys * unit`. All three are powers of two."""

    unit: int = 1
    keys: int = 1
    rows: int = 1


@dataclass(frozen=True)
class Box:
    """What the copy engine moves at once, and its value of CUtensorMapSwizzle."""

    rows: int
    columns: int
    mode: int


@dataclass(frozen=True)
class Arrangement:
    """Rows lie `stride` elements apart. If that is less than a row, the tile is cut into panels of
    that many columns, which lie `panel` elements apart."""

    stride: int
    bytes: int
    align: int
    # Pieces of a row of this many bytes, from a multiple of it, are contiguous and aligned.
    contiguous_bytes: int
    swizzle: Swizzle | None = None
    panel: int = 0
    box: Box | None = None

    def offset(self, row: int, column: int) -> int:
        panel, column = divmod(column, self.stride)
        if swizzle := self.swizzle:
            column ^= row // swizzle.rows % swizzle.keys * swizzle.unit
        return panel * self.panel + row * self.stride + column


def plain_array(tile: Tile) -> Arrangement:
    return _strided(tile, tile.columns, None)


def arrangements(tile: Tile) -> Iterator[Arrangement]:
    """All that the tile's accesses allow, by rising size, and the simpler first."""
    if "tma" in tile.accesses:
        yield from sorted(_for_copy_engine(tile), key=lambda each: each.bytes)
        return
    size = tile.type.size
    step = PIECE_BYTES // size if tile.wide else 1
    least = _round_up(tile.columns, step)
    # With more padding than this, the rows would start in the same banks as with less.
    for stride in range(least, least + WAVEFRONT_BYTES // gcd(size, WAVEFRONT_BYTES), step):
        yield _strided(tile, stride, None)
        if "wmma" not in tile.accesses:
            yield from (_strided(tile, stride, each) for each in _swizzles(tile, stride))


def _swizzles(tile: Tile, stride: int) -> Iterator[Swizzle]:
    """The widest units come first, since the copies move one unit at a time."""
    width = gcd(tile.type.size, PIECE_BYTES)
    smallest = max((PIECE_BYTES if tile.wide else BANK_BYTES) // width, 1)
    # A row must hold whole runs of `unit * keys` columns, and a longer run gains nothing.
    longest = gcd(stride, WAVEFRONT_BYTES // width)
    period = lanes_served(smallest * width)
    for unit in _powers_of_two(smallest, longest)[::-1]:
        for keys in _powers_of_two(2, longest // unit):
            for rows in _powers_of_two(1, period // keys):
                yield Swizzle(unit, keys, rows)


def _strided(tile: Tile, stride: int, swizzle: Swizzle | None) -> Arrangement:
    size = tile.type.size
    contiguous = gcd((swizzle.unit if swizzle else stride) * size, PIECE_BYTES)
    # Atomics reach narrow elements through whole words.
    align = WMMA_ALIGNMENT if "wmma" in tile.accesses else max(contiguous, BANK_BYTES)
    bytes_ = _round_up(tile.rows * stride * size, align)
    return Arrangement(stride, bytes_, align, contiguous, swizzle)


def _for_copy_engine(tile: Tile) -> Iterator[Arrangement]:
    """A box's rows are dense, and no wider than its swizzle's span. So a wider tile is made of
    panels, each one box wide."""
    size = tile.type.size
    piece = PIECE_BYTES // size
    for span, columns in _box_widths(tile):
        single = columns == tile.columns
        if "wmma" in tile.accesses and (span or not single):
            continue
        # Each box starts on the alignment, where the swizzle's pattern starts too.
        align = max(span * MATRIX_ROWS, TMA_ALIGNMENT)
        rows = tile.rows
        if rows > TMA_BOX_SIDE:
            rows = _largest_divisor(rows, TMA_BOX_SIDE, align // gcd(align, columns * size))
        if rows:
            panel = _round_up(tile.rows * columns * size, align)
            yield Arrangement(
                stride=columns,
                bytes=panel * (tile.columns // columns),
                align=align,
                contiguous_bytes=PIECE_BYTES,
                swizzle=Swizzle(piece, span // PIECE_BYTES, WAVEFRONT_BYTES // span)
                if span
                else None,
                panel=0 if single else panel // size,
                box=Box(rows, columns, TMA_MODES[span]),
            )


def _box_widths(tile: Tile) -> list[tuple[int, int]]:
    """Each swizzle's span, with columns that divide the tile's."""
    size = tile.type.size
    widest = TMA_BOX_SIDE * min(size, TMA_ELEMENT_BYTES) // size
    widths = [(0, _largest_divisor(tile.columns, widest, PIECE_BYTES // size))]
    if tile.columns > widest:
        # No wavefront then reaches from one panel into the next.
        widths.append((0, _largest_divisor(tile.columns, widest, WAVEFRONT_BYTES // size)))
    widths += [(span, span // size) for span in sorted(TMA_MODES, reverse=True)]
    return [(span, each) for span, each in widths if each and tile.columns % each == 0]


def _largest_divisor(number: int, limit: int, step: int) -> int:
    """Among the multiples of `step`; 0 if there is none."""
    return max((each for each in range(step, limit + 1, step) if number % each == 0), default=0)


def _powers_of_two(first: int, last: int) -> list[int]:
    return [1 << bit for bit in range(first.bit_length() - 1, last.bit_length())]


def _round_up(number: int, unit: int) -> int:
    return number + -number % unit
