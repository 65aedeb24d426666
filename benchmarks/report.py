"""Prints a whole run of the benchmark as Markdown, and draws its chart."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from chart import chart
from results import EXTRA, STANDARD, Results
from targets import TARGETS

_LEAST_RATIO = 0.9
_MOST_MULTIPLE = 2


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 5 else f"{value:.2f}"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    rule = ["---"] * words + ["--:"] * (len(heads) - words)
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, rule, *rows))


def _target_rows(results: Results) -> Iterator[list[str]]:
    for target in TARGETS:
        figures = target.figures(results)
        missed = [cell for cell, figure in figures.items() if round(figure, 2) < target.least]
        ends = dict.fromkeys(_number(pick(figures.values(), default=0)) for pick in (min, max))
        whole = "geometric mean" if target.mean else "each of the six"
        yield [
            target.label or ", ".join(target.cells),
            whole if target.patterns == STANDARD else ", ".join(target.patterns),
            target.peer or "fastest",
            f"**missed**: {', '.join(missed)}" if missed else "met" if figures else "not run",
            _number(target.least),
            " to ".join(ends) if figures else "",
        ]


def _grid(results: Results, family: str, entry: Callable[[str, str], str]) -> str:
    patterns = STANDARD + EXTRA if family == "reducer " else STANDARD
    rows = (
        [cell.removeprefix(family), *(entry(cell, pattern) for pattern in patterns)]
        for cell in results.cells(family)
    )
    return _table(["Cell", *patterns], rows)


def _other_rows(results: Results) -> Iterator[list[str]]:
    for cell, by_pattern in results.times.items():
        if not cell.startswith(("atomic ", "reducer ")):
            [pattern] = by_pattern
            for time, peer in results.peers(cell, pattern):
                ours = results.ours(cell, pattern)
                yield [cell, peer, _number(ours), _number(time), _number(time / ours)]


def report(results: Results) -> str:
    def ratio(cell: str, pattern: str) -> str:
        value = results.ratio(cell, pattern)
        return f"**{_number(value)}**" if round(value, 2) < _LEAST_RATIO else _number(value)

    def multiple(cell: str, pattern: str) -> str:
        value = results.ours(cell, pattern) / results.yardstick(pattern)
        return f"**{_number(value)}**" if round(value, 2) > _MOST_MULTIPLE else _number(value)

    patterns = STANDARD + EXTRA
    yardsticks = [_number(results.yardstick(pattern)) for pattern in patterns]
    heads = ["Cells", "Pattern", "Peer", "Outcome", "Target", "Measured"]
    parts = [
        "# Figures",
        f"One run on {results.machine}. [Benchmarks](benchmarks.md) gives the method.",
        "## Targets",
        "Speed as a ratio to the peer; a range spans the row's cells.",
        _table(heads, _target_rows(results), words=4),
        "## Atomics beside the fastest peer",
        f"Speed ratios: higher is better, and bold misses the floor of {_LEAST_RATIO}.",
        _grid(results, "atomic ", ratio),
        "## Reducers beside the fastest peer",
        _grid(results, "reducer ", ratio),
        "## Reducers as a multiple of the time of u32 atomicAdd",
        f"Lower is better, and bold is above the aim of {_MOST_MULTIPLE}.",
        _table(["", *patterns], [["u32 atomicAdd, µs", *yardsticks]]),
        _grid(results, "reducer ", multiple),
        "## Rows, histograms and copies",
        _table(["Work", "Peer", "cusmith, µs", "Peer, µs", "Ratio"], _other_rows(results), words=2),
    ]
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--chart", type=Path, required=True)
    arguments = parser.parse_args()
    results = Results(arguments.csv)
    print(report(results))
    arguments.chart.write_text(chart(results), encoding="utf-8")


if __name__ == "__main__":
    main()
