"""Draws scatter's figures as SVG: the real and drawn loads, and under them the large ones."""

import loads_chart
import sweep_chart
from results import Results
from svg import GREY, WIDTH, text


def chart(results: Results) -> str | None:
    """None if the run has nothing to draw."""
    parts: list[str] = []
    top = 0
    for drawn, height in (
        (loads_chart.draw(results), loads_chart.HEIGHT),
        (sweep_chart.draw(results), sweep_chart.HEIGHT),
    ):
        if drawn:
            parts += [f'<g transform="translate(0 {top})">', *drawn, "</g>"]
            top += height
    if not parts:
        return None
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {top}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(WIDTH - 12, 24, results.machine, f'text-anchor="end" fill="{GREY}" font-size="12"'),
    ]
    return "\n".join([*head, *parts, "</svg>", ""])
