"""forces.cu."""

from targets import Speed, Suite

SUITE = Suite(
    "Forces padded with zero",
    order=52,
    starts=("forces ",),
    about="2^23 float4 that end in zero, four a thread; a pattern's number counts the cells.",
    targets=tuple(
        Speed((f"forces by {call}",), 1, other="three scalar adds")
        for call in ("atomic::add", "a reducer")
    ),
)
