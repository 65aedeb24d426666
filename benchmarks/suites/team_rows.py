"""team_rows.cu."""

from targets import Speed, Suite

_WORKS = tuple(f"team rows of {width}" for width in (3, 4, 7, 9, 16))

SUITE = Suite(
    "Lanes that add to the same row",
    order=35,
    starts=("team rows ",),
    about=(
        "2^14 warps each take 32 steps. At a step, some lanes add a row of f32 to the warp's item, "
        "one of 2^17. With 2 or 4 items for the warp, 3 in 4 lanes add."
    ),
    targets=(
        Speed(_WORKS, 1.3, ("all lanes", "3 in 4 lanes"), "shuffle", label="team rows of 3 to 16"),
    ),
)
