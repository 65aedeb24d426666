"""rows.cu."""

from targets import Speed, Suite

_SHARES = (0, 5, 25, 50, 75, 95)
_VECTOR = "atomicAdd(float4*)"


def _rows_of(width: int) -> tuple[str, ...]:
    return tuple(f"rows of {width} f32, {share}% zeros" for share in _SHARES)


SUITE = Suite(
    "A reducer's rows",
    order=30,
    starts=("rows of ",),
    about="192 MiB of rows go into a table of 70,001. Each thread adds 16 bytes.",
    targets=(
        *(
            Speed(
                _rows_of(width), 0.95, other=_VECTOR, label=f"rows of {width} f32, 0 to 95% zeros"
            )
            for width in (16, 48, 128)
        ),
        Speed(("rows of 16 f32, 0% zeros",), 2, ("sorted", "hot"), "atomicAdd"),
        Speed(("rows of 48 bf16", "rows of 256 bf16"), 0.95),
    ),
)
