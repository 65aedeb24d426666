"""Draws the time of a scatter over the size of its table, as a part of the chart."""

from dataclasses import dataclass
from math import floor, log2, log10

from results import OURS, READ, Figure, Results
from svg import CENTRED, FAINT, GREY, WIDTH, LogAxis, dot, path, text

_WORK = "large f32 add"
_FEWEST_SIZES = 4
_LEFT, _RIGHT, _GAP, _TOP, _BOTTOM = 70, 24, 34, 96, 296
HEIGHT = _BOTTOM + 48


@dataclass(frozen=True)
class _Series:
    # The start of a contender's name. Where several match, the fastest is drawn.
    start: str
    label: str
    colour: str
    style: str = 'stroke-width="2"'


_SERIES = (
    _Series(OURS, "cusmith::scatter", "#1565c0", 'stroke-width="3.5"'),
    _Series("atomicAdd", "atomicAdd", "#d95f02"),
    _Series("CUB", "CUB sort and ReduceByKey", "#7b3294"),
    _Series(READ, "only reading the input", GREY, 'stroke-width="1.5" stroke-dasharray="5 4"'),
)
# Times by series and cells.
_Sweep = dict[_Series, dict[int, Figure]]


def sweeps(results: Results) -> dict[str, _Sweep]:
    """By kind of indices, from the patterns named "KIND CELLS"."""
    found: dict[str, _Sweep] = {}
    for pattern, race in results.times.get(_WORK, {}).items():
        kind, _, cells = pattern.rpartition(" ")
        if not cells.isdigit():
            continue
        for series in _SERIES:
            name = OURS if series.start == OURS else results.fastest(_WORK, pattern, series.start)
            if name in race:
                found.setdefault(kind, {}).setdefault(series, {})[int(cells)] = race[name]
    return {
        kind: each for kind, each in found.items() if len(each.get(_SERIES[0], ())) >= _FEWEST_SIZES
    }


def _panel(sweep: _Sweep, left: float, width: float, axis: LogAxis) -> list[str]:
    most = log2(max(sweep[_SERIES[0]]))

    def x(cells: int) -> float:
        return left + width * log2(cells) / most

    parts = [
        path([(left, axis.at(tick)), (left + width, axis.at(tick))], FAINT)
        for tick in axis.powers_of_ten()
    ]
    for power in range(0, floor(most) + 1, 5):
        label = f"{2 ** (power % 10)}{('', ' Ki', ' Mi', ' Gi')[power // 10]}"
        parts.append(path([(x(2**power), _TOP), (x(2**power), _BOTTOM)], FAINT))
        parts.append(text(x(2**power), _BOTTOM + 17, label, f'{CENTRED} font-size="12"'))
    for series in reversed([each for each in _SERIES if each in sweep]):
        points = [(x(n), axis.at(time.value)) for n, time in sorted(sweep[series].items())]
        parts.append(path(points, series.colour, f'stroke-linejoin="round" {series.style}'))
        if series.start != READ:
            parts += [dot(*point, series.colour) for point in points]
    return parts


def draw(results: Results) -> list[str]:
    """Nothing if the run lacks the sweep."""
    panels = sweeps(results)
    if not panels:
        return []
    times = [t.value for sweep in panels.values() for line in sweep.values() for t in line.values()]
    axis = LogAxis(floor(log10(min(times))), log10(max(times)) + 0.1, _BOTTOM, _TOP)
    title = "The time of 2²⁶ float updates: lower is faster"
    parts = [
        text(12, 24, title, 'font-size="16" font-weight="bold"'),
        text((_LEFT + WIDTH - _RIGHT) / 2, _BOTTOM + 39, "cells in the table", CENTRED),
    ]
    left: float = 12
    for series in _SERIES:
        parts.append(path([(left, 48), (left + 24, 48)], series.colour, series.style))
        parts.append(text(left + 30, 52, series.label))
        left += 56 + 7 * len(series.label)
    for tick in axis.powers_of_ten():
        y, label = axis.at(tick) + 4, f"{tick / 1000:,g} ms"
        parts.append(text(_LEFT - 7, y, label, 'text-anchor="end" font-size="12"'))
    width = (WIDTH - _LEFT - _RIGHT + _GAP) / len(panels) - _GAP
    for place, (kind, sweep) in enumerate(panels.items()):
        left = _LEFT + place * (width + _GAP)
        heading = f"{kind} indices"
        parts.append(text(left + width / 2, _TOP - 10, heading, f'{CENTRED} font-weight="bold"'))
        parts += _panel(sweep, left, width, axis)
    return parts
