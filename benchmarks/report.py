"""Prints a run of the benchmark, or a part of one, as Markdown, and draws its chart."""

import argparse
import importlib
import pkgutil
from pathlib import Path

import suites
import tables
from chart import chart
from results import Results
from targets import Suite, Target

_WORST = 3
_LEGEND = (
    "A time is a median in microseconds, and ± is the distance to its farther quartile. A ratio's "
    "± takes the quartiles of both times the worst way, and its digits are rounded against "
    "cusmith. Means are geometric. The read is a kernel that only reads the input."
)


def all_suites() -> list[Suite]:
    names = (module.name for module in pkgutil.iter_modules(suites.__path__))
    found = (importlib.import_module(f"suites.{name}").SUITE for name in names)
    return sorted(found, key=lambda suite: suite.order)


def _target_row(results: Results, target: Target) -> list[str]:
    patterns = ", ".join(target.patterns) or "all"
    return [
        target.label or ", ".join(target.works),
        f"the mean of {patterns}" if target.averaged else patterns,
        target.demand(),
        target.outcome(results),
        target.measured(results),
    ]


def _section(results: Results, suite: Suite, works: list[str], worst: int) -> list[str]:
    parts = [f"## {suite.title}", suite.about]
    if suite.targets:
        rows = (_target_row(results, target) for target in suite.targets)
        heads = ["Work", "Patterns", "Target", "Outcome", "Measured"]
        parts.append(tables.table(heads, rows, words=4))
    return parts + suite.summary(results, works, worst)


def report(results: Results, full: bool = False, worst: int = _WORST) -> str:
    parts = [
        "# Figures",
        f"Measured on {results.machine}. [Benchmarks](benchmarks.md) gives the method.",
        _LEGEND,
        *(f"**Failed**: {failure}." for failure in results.failures),
    ]
    left = list(results.times)
    absent = []
    for suite in all_suites():
        works = [work for work in left if work.startswith(suite.starts)]
        left = [work for work in left if work not in works]
        if works:
            parts += _section(results, suite, works, worst)
            parts += suite.body(results, works) if full else []
        else:
            absent.append(suite.title)
    if left:
        parts += ["## Other work", *tables.races(results, left)]
    if absent:
        parts.append(f"Not in this run: {'; '.join(absent)}.")
    return "\n\n".join(part for part in parts if part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--chart", type=Path, help="where to write the chart, as SVG")
    parser.add_argument("--full", action="store_true", help="add the times of every load")
    parser.add_argument("--worst", type=int, default=_WORST, help="how many worst loads to show")
    arguments = parser.parse_args()
    results = Results(arguments.csv.read_text(encoding="utf-8"))
    print(report(results, arguments.full, arguments.worst))
    if arguments.chart:
        drawing = chart(results)
        if drawing is None:
            parser.exit(1, "no chart: the run lacks scatter's real, drawn and large loads\n")
        arguments.chart.write_text(drawing, encoding="utf-8")


if __name__ == "__main__":
    main()
