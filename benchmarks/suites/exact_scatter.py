"""The large exact sums of scatter/fixed_loads.cu."""

import scatter_report
from results import PLAIN
from targets import Relative, Suite, Time

_SCALARS = ("large exact f32",)
_SHAPES = ("", *(f", rows of {width}" for width in (16, 32, 128)))
_SMALL = tuple(f"uniform {cells}" for cells in (1, 16, 256, 1024, 4096, 2**14))

SUITE = Suite(
    "Exact scatter",
    order=12,
    starts=("large exact ",),
    about=(
        "The large loads, with normally distributed f32 terms; with the same in f64; and with "
        "f32 terms whose exponents are uniform over the whole range. `atomicAdd` is not exact."
    ),
    targets=(
        Time(_SCALARS, 1.5, other=PLAIN),
        Time(_SCALARS, 2, (*_SMALL, f"zipf {2**14}")),
        Time(_SCALARS, 2, (f"sorted {2**14}", f"sorted {2**22}")),
        *(
            Relative((f"large exact {terms}{shape}",), bound, other=f"large exact f32{shape}")
            for terms, bound in (("f64", 2.5), ("whole range", 10))
            for shape in _SHAPES
        ),
    ),
    summary=scatter_report.summary,
)
