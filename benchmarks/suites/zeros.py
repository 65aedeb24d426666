"""zeros.cu."""

from targets import Speed, Suite, Time

SUITE = Suite(
    "Adding zeros",
    order=50,
    starts=("f32 reducer ", "f32 atomic "),
    about="2^24 updates, one a thread, into 2^22 cells, or 2^24 if dense.",
    targets=(
        *(
            Speed((f"f32 {call}, 50% zeros",), 0.97, other="atomicAdd")
            for call in ("reducer add", "atomic add", "reducer add_ftz", "atomic add_ftz")
        ),
        Time(
            ("f32 reducer add, 0% zeros",),
            1.03,
            other="cusmith unchecked",
            label="a reducer's range check",
        ),
    ),
)
