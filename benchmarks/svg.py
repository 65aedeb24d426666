"""The pieces that the chart is drawn from."""

from dataclasses import dataclass
from html import escape
from math import ceil, floor, log10

WIDTH = 860
FAINT, GREY = "#e1e4e8", "#57606a"
CENTRED = 'text-anchor="middle"'


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def path(points: list[tuple[float, float]], colour: str, style: str = "") -> str:
    steps = "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
    return f'<path d="M{steps}" fill="none" stroke="{colour}" {style}/>'


def dot(x: float, y: float, colour: str, style: str = "") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" fill="{colour}" {style}/>'


@dataclass(frozen=True)
class LogAxis:
    """The values from 10^low to 10^high lie from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def at(self, value: float) -> float:
        share = (log10(value) - self.low) / (self.high - self.low)
        return self.start + (self.end - self.start) * share

    def powers_of_ten(self) -> list[float]:
        return [10**power for power in range(ceil(self.low), floor(self.high) + 1)]
