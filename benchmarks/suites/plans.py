"""plans/main.cu."""

from collections.abc import Sequence

import summaries
from results import LIMIT, OURS, PLAIN, Results
from targets import Speed, Suite, Time

_UNSORTED = f"{OURS} unsorted"


def _summary(results: Results, works: Sequence[str], _: int) -> list[str]:
    return [summaries.speeds_by_work(results, works, (OURS, _UNSORTED))]


SUITE = Suite(
    "Plans and gathered rows",
    order=2,
    starts=("planned ", "unplanned ", "planning"),
    about=(
        "Gathered and weighted rows of 8 to 512, on real graphs, alone and batched, and on drawn "
        "ones. A plan overwrites its table, as cuSPARSE does, and has the same compressed rows; "
        "*unsorted*, it reads `from` and `weight` in the updates' own order. The peer is "
        "cuSPARSE's fastest algorithm, preprocessed: SpMM, or SpMV for a *vector*. Without a plan "
        "it is a fused kernel with the widest atomic add. *Experts* are bf16 rows for 8,192 "
        "tokens, and their limit reads the rows and writes the result. *Assembly* is of f64, "
        "beside a gather by a saved order. *Offsets* are beside CUB's segmented reduce, and "
        "*planning* beside its sort of the pairs."
    ),
    targets=(
        Speed(("planned f32",), 1.5, averaged=True),
        Speed(("planned f32",), 1),
        Speed(("planned bf16",), 2, averaged=True),
        Speed(("planned exact_sum",), 1.1, averaged=True),
        Speed(("unplanned f32",), 1.5, other=PLAIN, averaged=True),
        Speed(("unplanned f32",), 0.95, other=PLAIN),
        Time(("planned experts",), 1.15, other=LIMIT),
        Time(("unplanned experts",), 1.4, other=LIMIT),
        Speed(("planned assembly",), 1),
        Speed(("planned vector",), 1),
        Speed(("planned offsets",), 2, averaged=True),
        Speed(("planned offsets",), 0.95),
        Speed(("planning",), 0.8),
    ),
    summary=_summary,
)
