"""scatter.cu and scatter_variants.cu."""

from targets import Suite, Time

_SUMS = ("scatter f32 add",)
_ROW_LOADS = tuple(f"{shape} 65536" for shape in ("uniform", "zipf", "sorted", "hot"))
_VARIANTS_BY_SIZE = {
    1: ("u8 add", "u8 mul"),
    2: ("bf16 add", "f16 max"),
    4: ("i32 add", "f32 mul", "f32 max", "f32 arg_max"),
    8: ("i64 add", "f64 add", "f64 max", "c64 add"),
}


def _loads(shape: str, *sizes: int) -> tuple[str, ...]:
    return tuple(f"{shape} {cells}" for cells in sizes)


SUITE = Suite(
    "scatter",
    order=10,
    starts=("scatter ",),
    about=(
        "2^26 updates with 32-bit indices, unless a work says otherwise; rows fill 512 MiB. A "
        "pattern's number is the table's size. Each time is the whole call's, with its scratch "
        "allocated by default. Other variants may take 1.5 times as long as f32 add for each byte."
    ),
    targets=(
        Time(_SUMS, 1.3, _loads("uniform", *(4**power for power in range(8)))),
        Time(_SUMS, 1.6, _loads("uniform", 50000)),
        Time(_SUMS, 3.5, _loads("uniform", 2**19, 2**22)),
        Time(_SUMS, 4.5, _loads("uniform", 2**24)),
        Time(_SUMS, 7, _loads("uniform", 2**26)),
        Time(_SUMS, 3.5, _loads("zipf", 2**22)),
        Time(_SUMS, 1.3, _loads("sorted", 2**14, 2**22)),
        Time(("scatter f32 add, rows of 128",), 1.6, _ROW_LOADS),
        Time(("scatter f32 add, rows of 16",), 2.5, _ROW_LOADS),
        Time(
            (*_SUMS, *(f"scatter f32 add, {n} updates" for n in ("2^20", "2^22", "past 2^31"))),
            1.05,
            other="atomicAdd",
            label="scatter f32 add, from 2^20 updates on",
        ),
        *(
            Time(
                tuple(f"scatter {name}" for name in names),
                1.5 * (4 + size) / 8,
                other="cusmith f32",
            )
            for size, names in _VARIANTS_BY_SIZE.items()
        ),
    ),
)
