"""Compares cusmith's times in two runs, load by load. Fails if any got slower or failed."""

import argparse
from pathlib import Path

import tables
from results import OURS, Figure, Load, Results, mean
from summaries import figures


def changes(before: Results, after: Results) -> dict[Load, Figure]:
    """The time after over the time before, for the loads of both runs, the worst last."""

    def change(work: str, pattern: str) -> Figure | None:
        old, new = (run.race(work, pattern).get(OURS) for run in (before, after))
        return new / old if old and new else None

    return figures(after.loads(after.times), change)


def comparison(before: Results, after: Results, bound: float, every: bool = False) -> str:
    found = changes(before, after)
    groups: dict[str, list[Figure]] = {}
    for (work, _), change in found.items():
        groups.setdefault(work.split()[0], []).append(change)
    means = [
        [
            group,
            str(len(each)),
            *map(tables.multiple, (mean(each), each[0], each[-1])),
            str(sum(change.value > bound for change in each)),
        ]
        for group, each in sorted(groups.items())
    ]
    loads = [
        [
            *load,
            *(tables.microseconds(run.race(*load)[OURS]) for run in (before, after)),
            tables.multiple(change),
        ]
        for load, change in reversed(found.items())
        if every or change.value > bound
    ]
    lone = len({*before.loads(before.times), *after.loads(after.times)}) - len(found)
    parts = [
        f"The time after ({after.machine}) over the time before ({before.machine}).",
        *(f"**Failed**: {failure}." for failure in after.failures),
        tables.table(["Group", "Loads", "Mean", "Best", "Worst", f"Over {bound:g}"], means),
        tables.table(["Work", "Pattern", "Before, µs", "After, µs", "Ratio"], loads, words=2),
        f"Loads that have a time in only one of the runs: {lone}.",
    ]
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--bound", type=float, default=1.05, help="the ratio that is slower")
    parser.add_argument("--full", action="store_true", help="list the other loads too")
    arguments = parser.parse_args()
    before, after = (
        Results(path.read_text(encoding="utf-8")) for path in (arguments.before, arguments.after)
    )
    found = changes(before, after)
    if not found:
        parser.exit(1, "the runs have no load in common\n")
    print(comparison(before, after, arguments.bound, arguments.full))
    parser.exit(bool(after.failures) or max(found.values()).value > arguments.bound)


if __name__ == "__main__":
    main()
