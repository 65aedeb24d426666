"""exact_scatter.cu."""

from targets import Suite, Time

_SCALARS = ("exact scatter",)
_ALL = (*_SCALARS, *(f"exact scatter, rows of {width}" for width in (16, 32, 128)))
_SMALL = tuple(f"uniform {cells}" for cells in (1, 16, 256, 1024, 4096, 2**14))

SUITE = Suite(
    "Exact scatter",
    order=12,
    starts=("exact scatter",),
    about=(
        "The loads of scatter, with normally distributed f32 terms; with the same in f64; and with "
        "f32 terms whose exponents are uniform over the whole range. `atomicAdd` is not exact."
    ),
    targets=(
        Time(_SCALARS, 1.5, other="atomicAdd"),
        Time(_SCALARS, 2, (*_SMALL, f"zipf {2**14}")),
        Time(_SCALARS, 2, (f"sorted {2**14}", f"sorted {2**22}")),
        Time(_ALL, 2.5, other="cusmith", ours="cusmith on f64", label="exact scatter of f64"),
        Time(
            _ALL,
            10,
            other="cusmith",
            ours="cusmith on the whole range",
            label="exact scatter from the whole range",
        ),
    ),
)
