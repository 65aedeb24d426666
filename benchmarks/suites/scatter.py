"""scatter/real_loads.cu and scatter/drawn_loads.cu."""

from collections.abc import Sequence

import scatter_report
import tables
from results import PLAIN, Results
from targets import Speed, Suite

_STARTS = ("real ", "drawn ")
_LOCAL = ("band", "stencil", "clusters", "merged")


def _body(results: Results, works: Sequence[str]) -> list[str]:
    def means_by(column: str) -> str:
        groups = scatter_report.grouped(
            results.loads(works), lambda load: f"{load[0]}, {results.columns[load][column]}"
        )
        return scatter_report.means(results, dict(sorted(groups.items())))

    return [*map(means_by, ("type", "order", "values")), *tables.races(results, works)]


SUITE = Suite(
    "scatter",
    order=1,
    starts=_STARTS,
    about=(
        "*Real* loads are files of indices at their own sizes, with six kinds of row. *Drawn* ones "
        "take their sizes, type, order and values from a seed. `atomicAdd` is a plain kernel with "
        "the widest atomic add, which is not exact, and rounds narrow floats at each update. The "
        "limit reads the input, and rewrites as many rows as get an update."
    ),
    targets=(
        Speed(("real add",), 1.5, other=PLAIN, averaged=True),
        Speed(("real exact_sum",), 1, other=PLAIN, averaged=True),
        Speed(("drawn add",), 1.2, other=PLAIN, averaged=True),
        Speed(
            ("drawn add",),
            1.2,
            other=PLAIN,
            averaged=True,
            label="drawn add, of bands, stencils, clusters and merged lists",
            only=lambda columns: columns["order"] in _LOCAL,
        ),
        *scatter_report.any_one_load(*_STARTS),
    ),
    summary=scatter_report.summary,
    body=_body,
)
