"""Draws scatter's speed on each real and drawn load, as a part of the chart."""

from math import log10
from statistics import geometric_mean

import tables
from results import PLAIN, Figure, Results
from svg import CENTRED, FAINT, GREY, WIDTH, LogAxis, dot, path, text

_LEFT, _RIGHT, _GAP, _TOP, _BOTTOM = 70, 24, 34, 76, 326
HEIGHT = _BOTTOM + 48
_GROUPS = {"real": "real indices", "drawn": "drawn loads"}
_COLOURS = {"add": "#1565c0", "exact_sum": "#1b9e77"}
_SMALL = 'font-size="12"'

# The terms of each load and our speed on it, by operation.
_Points = dict[str, list[tuple[int, float]]]


def points_of(results: Results, group: str) -> _Points:
    found: _Points = {}
    for operation in _COLOURS:
        for load in results.loads([f"{group} {operation}"]):
            if speed := results.speed(*load, PLAIN):
                terms = int(results.columns[load]["count"]) * int(results.columns[load]["width"])
                found.setdefault(operation, []).append((terms, speed.value))
    return found


def _panel(title: str, points: _Points, left: float, right: float, speeds: LogAxis) -> list[str]:
    sizes = [log10(terms) for each in points.values() for terms, _ in each]
    across = LogAxis(min(sizes) - 0.2, max(sizes) + 0.2, left, right)
    parts = [text(left, _TOP - 10, title, 'font-weight="bold"')]
    for speed in speeds.powers_of_ten():
        level = [(left, speeds.at(speed)), (right, speeds.at(speed))]
        parts.append(path(level, GREY if speed == 1 else FAINT))
    for terms in across.powers_of_ten():
        power = str(round(log10(terms))).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        parts.append(path([(across.at(terms), _TOP), (across.at(terms), _BOTTOM)], FAINT))
        parts.append(text(across.at(terms), _BOTTOM + 17, f"10{power}", f"{CENTRED} {_SMALL}"))
    for line, (operation, each) in enumerate(points.items()):
        colour = _COLOURS[operation]
        parts += [dot(across.at(n), speeds.at(speed), colour, 'opacity="0.7"') for n, speed in each]
        mean = geometric_mean(speed for _, speed in each)
        label = f"{operation}: geometric mean {tables.speed(Figure(mean, mean, mean)).split()[0]}"
        style = f'text-anchor="end" fill="{colour}"'
        parts.append(text(right, _TOP - 26 + 16 * line, label, style))
    return parts


def draw(results: Results) -> list[str]:
    """Nothing if the run lacks these loads."""
    panels = {title: each for name, title in _GROUPS.items() if (each := points_of(results, name))}
    if not panels:
        return []
    logs = [log10(y) for points in panels.values() for each in points.values() for _, y in each]
    speeds = LogAxis(min(*logs, -0.3) - 0.1, max(*logs, 1) + 0.1, _BOTTOM, _TOP)
    title = "scatter's speed over a kernel of atomicAdd: higher is faster"
    parts = [
        text(12, 24, title, 'font-size="16" font-weight="bold"'),
        text((_LEFT + WIDTH - _RIGHT) / 2, _BOTTOM + 39, "elements of input", CENTRED),
    ]
    for speed in speeds.powers_of_ten():
        style = f'text-anchor="end" {_SMALL}'
        parts.append(text(_LEFT - 7, speeds.at(speed) + 4, f"{speed:,g}", style))
    width = (WIDTH - _LEFT - _RIGHT + _GAP) / len(panels) - _GAP
    for place, (heading, points) in enumerate(panels.items()):
        left = _LEFT + place * (width + _GAP)
        parts += _panel(heading, points, left, left + width, speeds)
    return parts
