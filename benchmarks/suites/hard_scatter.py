"""The hard loads of scatter/fixed_loads.cu."""

import scatter_report
from targets import Relative, Suite


def _beside(works: tuple[str, ...], pattern: str, usual: str, bound: float) -> Relative:
    named = tuple(f"hard {work}" for work in works)
    return Relative(named, bound, (pattern,), other_pattern=usual)


SUITE = Suite(
    "Hard loads of scatter",
    order=4,
    starts=("hard ",),
    about=(
        "Orders that suit atomics, unusual values, the bf16 rows of embeddings and of mixtures of "
        "experts, and sizes at which a time might grow faster than the job."
    ),
    targets=(
        *scatter_report.any_one_load("hard "),
        # Twice the time for each update.
        _beside(("growth of f64 exact_sum",), "68 million", "45 million", 2 * 68 / 45),
        _beside(("growth of f32 add", "growth of f32 exact_sum"), "10^9", "10^8", 20),
        _beside(("tiny terms on 64 cells",), "1e-32", "normal", 4),
        _beside(("outliers on 4096 cells", "outliers on 1048576 cells"), "outliers", "normal", 3),
        _beside(("tiny rows",), "1e-30", "normal", 1.1),
        _beside(("rows with zeros",), "half zeros", "normal", 1.1),
        _beside(("bf16 strides",), "908", "900", 1.25),
        _beside(("u8 rows of 4",), "zipf", "uniform", 2),
    ),
    summary=scatter_report.summary,
)
