"""The forms of scatter/fixed_loads.cu."""

import scatter_report
from targets import Relative, Suite

SUITE = Suite(
    "Other forms of scatter",
    order=6,
    starts=("forms ",),
    about="Each beside the plain call on the same indices, in f32 unless it says otherwise.",
    targets=(
        Relative(("forms mean",), 1.3, other="forms add"),
        Relative(("forms arg_max",), 1.5, other="forms max"),
        Relative(("forms f16 into f32",), 1.05, other="forms add"),
        Relative(("forms u32 constant",), 1.05, other="forms u32 add"),
    ),
    summary=scatter_report.summary,
)
