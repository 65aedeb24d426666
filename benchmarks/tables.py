"""Prints figures as Markdown. A ratio is always rounded against cusmith."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from math import ceil

from results import LIMIT, OURS, READ, Figure, Results


def _shown(figure: Figure | None, rounding: str) -> str:
    if figure is None:
        return ""
    digits = 2 if figure.value < 1 else 3
    value = Context(digits, rounding).create_decimal(f"{figure.value:.9e}")
    return f"{value:,f} ±{ceil(round(100 * figure.spread, 6))}%"


def microseconds(figure: Figure | None) -> str:
    return _shown(figure, ROUND_HALF_EVEN)


def speed(figure: Figure | None) -> str:
    """A ratio that is better when higher."""
    return _shown(figure, ROUND_FLOOR)


def multiple(figure: Figure | None) -> str:
    """A ratio that is better when lower."""
    return _shown(figure, ROUND_CEILING)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """The first `words` columns hold words, and the rest numbers."""
    rule = ["---"] * words + ["--:"] * (len(heads) - words)
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, rule, *rows))


def _race_table(results: Results, pairs: Sequence[tuple[str, str]]) -> str:
    names = list(dict.fromkeys(name for pair in pairs for name in results.race(*pair)))
    names.sort(key=lambda name: (not name.startswith(OURS), name in (READ, LIMIT)))
    heads = ["Work", "Pattern", *(f"{name}, µs" for name in names), "Speed over the fastest peer"]
    rows = [
        [
            *pair,
            *(microseconds(results.race(*pair).get(name)) for name in names),
            speed(results.speed(*pair)),
        ]
        for pair in pairs
    ]
    if READ in names:
        heads.append("Time over the read")
        for row, pair in zip(rows, pairs, strict=True):
            row.append(multiple(results.time(*pair)))
    return table(heads, rows, words=2)


def races(results: Results, works: Sequence[str]) -> list[str]:
    """A line for each race, in one table for each set of contenders."""
    groups: dict[frozenset[str], list[tuple[str, str]]] = {}
    for work in works:
        names = frozenset(name for race in results.times[work].values() for name in race)
        groups.setdefault(names, []).extend((work, pattern) for pattern in results.times[work])
    return [_race_table(results, pairs) for pairs in groups.values()]
