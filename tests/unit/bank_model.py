"""A model of the banks that shares nothing with the solver: it plays every warp, byte by byte."""

import re
from collections import defaultdict


def printed_offset(header):
    """The `offset` function of a tile's header, which is Python too once `/` is `//`."""
    body = re.search(r"unsigned int column\) \{\n(.*?)\n  \}", header, flags=re.S)[1]
    scope = {}
    body = body.replace("const unsigned int ", "").replace("/", "//")
    exec(f"def offset(row, column):\n{body}", scope)
    return scope["offset"]


def batches(items, size):
    return [items[i : i + size] for i in range(0, len(items), size)]


def requests(access, size, rows, columns):
    """For each instruction, the bytes of a lane, and each lane's row, column and first byte."""
    pieces = range(0, columns, max(16 // size, 1))
    if access in ("rows", "columns"):
        lines = [[(r, c) for c in range(columns)] for r in range(rows)]
        width = max(each for each in (1, 2, 4, 8, 16) if size % each == 0)
        for line in lines if access == "rows" else zip(*lines, strict=True):
            for warp in batches(line, 32):
                for byte in range(0, size, width):
                    yield width, [(r, c, byte) for r, c in warp]
    elif access == "row_vectors":
        for warp in batches([(r, c, 0) for r in range(rows) for c in pieces], 32):
            yield 16, warp
    elif access in ("column_vectors", "ldmatrix"):
        for c in pieces:
            for warp in batches(range(rows), 32 if access == "column_vectors" else 8):
                yield 16, [(r, c, 0) for r in warp]
    elif access == "wmma":
        # As mma holds them: lane l has row l // 4, and the (l % 4)-th part of its 16 or 32 bytes.
        side, width = 8 if size == 8 else 16, 4 if size < 4 else 8
        for top in range(0, rows // side * side, 8):
            for x in range(0, columns // side * side * size, 4 * width):
                yield width, [(top + n // 4, (x + n % 4 * width) // size, 0) for n in range(32)]


def wavefronts(access, size, rows, columns, offset):
    """How many there are, and how many there would be without conflicts."""
    taken = least = 0
    for width, lanes in requests(access, size, rows, columns):
        for together in batches(lanes, 128 // max(width, 4)):
            banks = defaultdict(set)
            for row, column, byte in together:
                first = offset(row, column) * size + byte
                assert first % width == 0, "misaligned"
                for word in range(first // 4, (first + width + 3) // 4):
                    banks[word % 32].add(word)
            taken += max(map(len, banks.values()))
            least += 1
    return taken, least
