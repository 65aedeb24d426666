"""exact_sums.cu."""

from targets import Speed, Suite

_FIXED = ("fixed_sum cells f32",)

SUITE = Suite(
    "Sums that don't depend on their order",
    order=45,
    starts=("exact_sum cells ", "fixed_sum cells "),
    about=(
        "2^24 terms of f32, straight into the cells or through a block_reducer; a pattern's number "
        "counts the cells. A fixed_sum has 8 bytes, unless it says 16."
    ),
    targets=(
        Speed(("exact_sum cells f32",), 1 / 3, ("uniform 1024",)),
        Speed(_FIXED, 0.9, other="u64 atomicAdd"),
        Speed(_FIXED, 0.9, other="u64 atomicAdd", ours="cusmith, 16 bytes", label="with 16 bytes"),
    ),
)
