"""What the short report says of a suite's loads: their mean, and the worst of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import tables
from results import OURS, Figure, Load, Results, mean


def figures(loads: Iterable[Load], of: Callable[[str, str], Figure | None]) -> dict[Load, Figure]:
    """Of the loads that have one, from the lowest to the highest."""
    found = {load: figure for load in loads if (figure := of(*load))}
    return dict(sorted(found.items(), key=lambda item: item[1]))


def beside_peers(results: Results, works: Sequence[str], worst: int) -> list[str]:
    speeds = figures(results.loads(works), results.speed)
    if not speeds:
        return []
    overall = tables.speed(mean(list(speeds.values())))
    rows = [
        [
            *load,
            results.fastest(*load) or "",
            tables.microseconds(results.race(*load)[OURS]),
            tables.speed(speed),
        ]
        for load, speed in list(speeds.items())[:worst]
    ]
    return [
        f"The mean speed over the fastest peer is {overall}, on {len(speeds)} loads. The worst:",
        tables.table(["Work", "Pattern", "Peer", "cusmith, µs", "Speed over it"], rows, words=3),
    ]


def speeds_by_work(results: Results, works: Sequence[str], ours: Sequence[str]) -> str:
    """A row for each work, and for each of our contenders that ran on it."""
    rows = []
    for work in works:
        for name in ours:
            speeds = figures(results.loads([work]), partial(results.speed, ours=name))
            if speeds:
                (_, pattern), worst = next(iter(speeds.items()))
                behind = sum(speed.value < 1 for speed in speeds.values())
                overall = tables.speed(mean(list(speeds.values())))
                label = work + name.removeprefix(OURS).replace(" ", ", ", 1)
                counts = f"{behind} of {len(speeds)}"
                rows.append([label, pattern, tables.speed(worst), overall, counts])
    heads = ["Work", "The worst load", "Its speed over the peer", "The mean", "Behind on"]
    return tables.table(heads, rows, words=2) if rows else ""
