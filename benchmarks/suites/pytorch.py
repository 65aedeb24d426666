"""python/torch_operators.py and python/networks.py."""

from collections.abc import Sequence

import summaries
import tables
from results import OURS, Figure, Results
from targets import Speed, Suite, Time

_OPERATORS = tuple(
    f"enabled {name}"
    for name in (
        "index_add_", "index_add_ along columns", "index_reduce_ mean", "scatter_add",
        "scatter_add_", "scatter_add_ by elements", "scatter_reduce_ amax", "index_put_",
        "bincount", "embedding backward",
    )
)  # fmt: skip
_STEPS = ("PyG step", "PyG step, compiled")
_ALLOWANCE = 5


class TimeBeyondAllowance(Time):
    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        race = results.race(work, pattern)
        if OURS not in race or self.other not in race:
            return None
        ours = race[OURS]
        beyond = (max(each - _ALLOWANCE, 0.01) for each in (ours.value, ours.low, ours.high))
        return Figure(*beyond) / race[self.other]

    def demand(self) -> str:
        return f"time less {_ALLOWANCE} µs, over {self.other} ≤ {self.bound:.3g}"


def _is_large(columns: dict[str, str]) -> bool:
    return int(columns["elements"]) >= 1 << 20


def _summary(results: Results, works: Sequence[str], _: int) -> list[str]:
    steps = [work for work in works if work.startswith("PyG")]
    rows = [
        [
            *load,
            "; ".join(
                f"{name} {time.value / 1000:.1f}" for name, time in results.race(*load).items()
            ),
        ]
        for load in results.loads(steps)
    ]
    return [
        summaries.speeds_by_work(results, [work for work in works if work not in steps], (OURS,)),
        tables.table(["Work", "Model", "Milliseconds"], rows, words=3),
    ]


SUITE = Suite(
    "PyTorch under `enabled()`",
    order=19,
    starts=("enabled ", "deterministic ", "PyG "),
    about=(
        "Wall times of each operator with `enabled()` and without, on real indices and on drawn "
        "loads of up to 2^26 elements in f32, bf16 and f64. A step trains three layers of 128 on a "
        "graph of 170,000 nodes and 1.2 million edges, or on 128 molecules. On that graph, "
        "cusmith's steps are reproducible: in deterministic mode, or by plans."
    ),
    targets=(
        TimeBeyondAllowance(_OPERATORS, 1.1, other="PyTorch", label="each operator"),
        Speed(_OPERATORS, 1.5, averaged=True, only=_is_large, label="each, from 2^20 elements"),
        Speed(_STEPS[:1], 1, other="default"),
        Speed(_STEPS[1:], 1, other="default"),
        Speed(_STEPS, 2, other="deterministic"),
        Speed(("PyG step with plans",), 2),
        Time(
            ("PyG step on molecules", "PyG step on molecules, deterministic"), 1.05, other="PyTorch"
        ),
    ),
    summary=_summary,
)
