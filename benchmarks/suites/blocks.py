"""block_sums.cu and block_counts.cu."""

from targets import Speed, Suite, Time

_UNIFORM = tuple(f"uniform {cells}" for cells in (1, 3, 16, 100, 256, 257, 1024, 5000, 16384))
_CACHING = ("block_reducer caching f32",)

SUITE = Suite(
    "block_reducer",
    order=40,
    starts=("block_reducer ",),
    about=(
        "2^26 updates; a pattern's number counts the cells. One block of 1,024 threads has all of "
        "a multiprocessor's shared memory, or two have half each."
    ),
    targets=(
        Time(("block_reducer f32",), 1.3, _UNIFORM),
        Speed(("block_reducer f32",), 0.95, _UNIFORM[3:7]),
        Time(("block_reducer f32",), 2.5, ("zipf 16384", "sorted 16384")),
        Time(("block_reducer counts",), 1.3, _UNIFORM),
        Speed(("block_reducer counts",), 1, other="CUB"),
        Speed(_CACHING, 8, ("zipf 4194304",), "atomicAdd"),
        Speed(_CACHING, 0.95, ("uniform 4194304",), "atomicAdd"),
    ),
)
