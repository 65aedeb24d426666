"""Draws the time of a scatter over the size of its table, as SVG."""

from dataclasses import dataclass
from html import escape
from math import floor, log2, log10

from results import OURS, READ, Figure, Results

_WORK = "scatter f32 add"
_FEWEST_SIZES = 4
_WIDTH, _LEFT, _RIGHT, _GAP, _TOP, _BOTTOM = 860, 70, 24, 34, 96, 366
_FAINT, _GREY = "#e1e4e8", "#57606a"
_CENTRED = 'text-anchor="middle"'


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
    _Series(READ, "only reading the input", _GREY, 'stroke-width="1.5" stroke-dasharray="5 4"'),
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
    return {kind: each for kind, each in found.items() if len(each[_SERIES[0]]) >= _FEWEST_SIZES}


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def _path(points: list[tuple[float, float]], colour: str, style: str = "") -> str:
    steps = "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
    return f'<path d="M{steps}" fill="none" stroke="{colour}" {style}/>'


@dataclass(frozen=True)
class _TimeAxis:
    """Its ends are logarithms of microseconds."""

    low: int
    high: float

    def y(self, microseconds: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (log10(microseconds) - self.low) / (
            self.high - self.low
        )

    def ticks(self) -> list[float]:
        return [10**decade for decade in range(self.low, floor(self.high) + 1)]


def _panel(sweep: _Sweep, left: float, width: float, axis: _TimeAxis) -> list[str]:
    most = log2(max(sweep[_SERIES[0]]))

    def x(cells: int) -> float:
        return left + width * log2(cells) / most

    parts = [
        _path([(left, axis.y(tick)), (left + width, axis.y(tick))], _FAINT) for tick in axis.ticks()
    ]
    for power in range(0, floor(most) + 1, 5):
        label = f"{2 ** (power % 10)}{('', ' Ki', ' Mi', ' Gi')[power // 10]}"
        parts.append(_path([(x(2**power), _TOP), (x(2**power), _BOTTOM)], _FAINT))
        parts.append(_text(x(2**power), _BOTTOM + 17, label, f'{_CENTRED} font-size="12"'))
    for series in reversed([each for each in _SERIES if each in sweep]):
        points = [(x(n), axis.y(time.value)) for n, time in sorted(sweep[series].items())]
        parts.append(_path(points, series.colour, f'stroke-linejoin="round" {series.style}'))
        if series.start != READ:
            parts += [
                f'<circle cx="{a:.1f}" cy="{b:.1f}" r="2.5" fill="{series.colour}"/>'
                for a, b in points
            ]
    return parts


def chart(results: Results) -> str:
    panels = sweeps(results)
    times = [t.value for sweep in panels.values() for line in sweep.values() for t in line.values()]
    axis = _TimeAxis(floor(log10(min(times))), log10(max(times)) + 0.1)
    title = "out[index[i]] += value[i], for 2²⁶ floats: lower is faster"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_BOTTOM + 48}" '
        f'width="{_WIDTH}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(12, 24, title, 'font-size="16" font-weight="bold"'),
        _text(_WIDTH - 12, 24, results.machine, f'text-anchor="end" fill="{_GREY}" font-size="12"'),
        _text((_LEFT + _WIDTH - _RIGHT) / 2, _BOTTOM + 39, "cells in the table", _CENTRED),
    ]
    left: float = 12
    for series in _SERIES:
        parts.append(_path([(left, 48), (left + 24, 48)], series.colour, series.style))
        parts.append(_text(left + 30, 52, series.label))
        left += 56 + 7 * len(series.label)
    for tick in axis.ticks():
        y, label = axis.y(tick) + 4, f"{tick / 1000:,g} ms"
        parts.append(_text(_LEFT - 7, y, label, 'text-anchor="end" font-size="12"'))
    width = (_WIDTH - _LEFT - _RIGHT + _GAP) / len(panels) - _GAP
    for place, (kind, sweep) in enumerate(panels.items()):
        left = _LEFT + place * (width + _GAP)
        heading = f"{kind} indices"
        parts.append(_text(left + width / 2, _TOP - 10, heading, f'{_CENTRED} font-weight="bold"'))
        parts += _panel(sweep, left, width, axis)
    return "\n".join([*parts, "</svg>", ""])
