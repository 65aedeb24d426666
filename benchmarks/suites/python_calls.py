"""python/direct_calls.py."""

from collections.abc import Sequence

import summaries
from results import OURS, Figure, Results
from targets import Speed, Suite, Target, Time


class Seconds(Target):
    def ratio(self, results: Results, work: str, pattern: str) -> Figure | None:
        time = results.race(work, pattern).get(OURS)
        return time / Figure(1e6, 1e6, 1e6) if time else None

    def holds(self, ratio: float) -> bool:
        return ratio <= self.bound

    def shown(self, figure: Figure) -> str:
        return f"{figure.value:.2g} s"

    def demand(self) -> str:
        return f"time ≤ {self.bound:g} s"


def _summary(results: Results, works: Sequence[str], _: int) -> list[str]:
    return [summaries.speeds_by_work(results, works, (OURS, f"{OURS} exact"))]


SUITE = Suite(
    "Calls from Python",
    order=18,
    starts=("Python ", "CuPy", "JAX"),
    about=(
        "Wall times of f32 sums, on real and drawn indices. A first call builds one library, on "
        "16 cores. With gradients, the call is `cusmith.torch.scatter` and its peer `index_add_` "
        "on new zeros. JAX's calls are under `jit`, and each is waited for."
    ),
    targets=(
        Time(("Python small call",), 1.3, other="index_add_"),
        Seconds(("Python first call",), 10),
        Seconds(("Python first call of a later process",), 0.2),
        Speed(("CuPy",), 1),
        Speed(("JAX deterministic",), 1),
    ),
    summary=_summary,
)
