"""The large loads of scatter/fixed_loads.cu, but the exact sums."""

import scatter_report
from targets import Relative, Suite, Time

_STARTS = tuple(
    f"large {name} " for name in ["u8", "i32", "u32", "i64", "f16", "bf16", "f32", "f64", "c64"]
)
_SUMS = ("large f32 add",)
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
    "Large loads of scatter",
    order=10,
    starts=_STARTS,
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
        Time(("large f32 add, rows of 128",), 1.6, _ROW_LOADS),
        Time(("large f32 add, rows of 16",), 2.5, _ROW_LOADS),
        *scatter_report.any_one_load(*_STARTS),
        *(
            Relative(
                tuple(f"large {name}" for name in names),
                1.5 * (4 + size) / 8,
                other=_SUMS[0],
            )
            for size, names in _VARIANTS_BY_SIZE.items()
        ),
    ),
    summary=scatter_report.summary,
)
