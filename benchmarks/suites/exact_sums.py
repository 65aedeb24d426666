"""exact_sums.cu."""

from targets import Speed, Suite

SUITE = Suite(
    "Sums that don't depend on their order",
    order=45,
    starts=("exact_sum cells ",),
    about="2^24 updates, one a thread; a pattern's number counts the cells.",
    targets=(Speed(("exact_sum cells f32",), 1 / 3, ("uniform 1024",)),),
)
