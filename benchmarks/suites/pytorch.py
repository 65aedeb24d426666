"""examples/pytorch/compare.py."""

from targets import Speed, Suite

_EXACT_ROWS = tuple(f"PyTorch exact sum, rows of {width}" for width in (16, 128))
_EMBEDDINGS = tuple(f"PyTorch embedding backward, rows of {width}" for width in (16, 128))

SUITE = Suite(
    "Beside PyTorch",
    order=18,
    starts=("PyTorch ",),
    about=(
        "2^26 elements of f32, with 64-bit indices; a pattern's number counts the table's cells or "
        "rows. PyTorch's deterministic sums repeat their bits, but are not correctly rounded."
    ),
    targets=(
        Speed(("PyTorch exact sum",), 10),
        Speed(_EXACT_ROWS, 3),
        Speed(_EMBEDDINGS, 3, ours="cusmith exact", label="exact embedding backward"),
    ),
)
