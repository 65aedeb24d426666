"""appends.cu."""

from targets import Speed, Suite

SUITE = Suite(
    "block_appender",
    order=47,
    starts=("block_appender",),
    about="Keeps a share of an array of u32: eight items a thread, and one flush a block.",
    targets=(
        Speed(("block_appender",), 0.95, other="by blocks"),
        Speed(("block_appender",), 1, other="CUB"),
    ),
)
