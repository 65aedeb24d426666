"""How shared memory serves a warp, and what the instructions that reach a tile ask of it."""

from dataclasses import dataclass

from .architectures import BANK_BYTES, WMMA_BF16_F64, WMMA_INTEGERS, Feature

WARP = 32
BANKS = 32
# A wavefront is one pass over the banks. It moves at most one word of each.
WAVEFRONT_BYTES = BANKS * BANK_BYTES
# The widest access of a lane, and a row of one of ldmatrix's 8 x 8 matrices.
PIECE_BYTES = 16
MATRIX_ROWS = 8

ACCESSES = ("rows", "columns", "row_vectors", "column_vectors", "ldmatrix", "wmma", "tma")
# These need each piece of a row to be contiguous and aligned.
WIDE_ACCESSES = ACCESSES[2:]

# load_matrix_sync takes a pointer with this alignment, and a stride of whole pieces.
WMMA_ALIGNMENT = 32


@dataclass(frozen=True)
class Fragment:
    """The wmma fragment that a tile of some type is laid out for, as loaded from sm_80 on: the
    accumulator for 32-bit types, and a row-major matrix_a for the others."""

    side: int
    # What one wavefront serves: so many rows, and so many bytes of each.
    served_rows: int
    served_bytes: int
    feature: Feature | None = None


FRAGMENTS = {
    "f16": Fragment(16, 8, 16),
    "bf16": Fragment(16, 8, 16, WMMA_BF16_F64),
    "i8": Fragment(16, 8, 16, WMMA_INTEGERS),
    "u8": Fragment(16, 8, 16, WMMA_INTEGERS),
    "f32": Fragment(16, 4, 32),
    "i32": Fragment(16, 4, 32, WMMA_INTEGERS),
    "f64": Fragment(8, 4, 32, WMMA_BF16_F64),
}

# The copy engine's swizzles, by their span in bytes, with the values of CUtensorMapSwizzle. Each
# XORs the number of a piece with that of its 128 bytes, and so repeats after eight spans.
TMA_MODES = {0: 0, 32: 1, 64: 2, 128: 3}
TMA_ALIGNMENT = 128
# The most elements along a side of the box that one copy moves, and the widest element.
TMA_BOX_SIDE = 256
TMA_ELEMENT_BYTES = 8


def lanes_served(width: int) -> int:
    """How many lanes, each asking for `width` bytes, can share a wavefront."""
    return min(WARP, WAVEFRONT_BYTES // width)
