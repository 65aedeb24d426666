"""Draws the reducers' times beside their fastest peers', as SVG."""

from math import log10

from results import OURS, Results

_CELLS = ("f16 add", "bf16 add", "u8 add", "f32 add", "f32 max", "f32 mul")
_PANELS = {"bins": "1,024 bins", "zipf": "skewed (Zipf)", "runs": "sorted runs", "random": "random"}
_OURS, _THEIRS, _FAINT = "#1565c0", "#d95f02", "#d0d4d9"
_LEFT, _TOP, _PANEL, _GAP, _ROW = 84, 108, 170, 26, 30
_DECADES = (-1.2, 3.5)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{colour}"/>'


def _dot(x: float, y: float, colour: str, radius: int = 5) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius}" fill="{colour}"/>'


def _panel(results: Results, pattern: str, left: int) -> list[str]:
    def x(multiple: float) -> float:
        return left + _PANEL * (log10(multiple) - _DECADES[0]) / (_DECADES[1] - _DECADES[0])

    bottom = _TOP + _ROW * (len(_CELLS) - 0.5)
    centred = 'text-anchor="middle"'
    parts = [_text(left + _PANEL / 2, _TOP - 28, _PANELS[pattern], f'{centred} font-weight="bold"')]
    for tick in (0.1, 1, 10, 100, 1000):
        parts.append(_line(x(tick), _TOP - 18, x(tick), bottom, "#555" if tick == 1 else _FAINT))
        parts.append(_text(x(tick), bottom + 16, f"{tick:,}", f'{centred} font-size="11"'))
    for row, name in enumerate(_CELLS):
        cell, y = f"reducer {name}", _TOP + row * _ROW
        race = results.race(cell, pattern)
        yardstick = results.race("atomic u32 add", pattern)["built-in"].value
        ours = x(race[OURS].value / yardstick)
        theirs = x(race[results.fastest(cell, pattern) or OURS].value / yardstick)
        parts += [
            _line(ours, y, theirs, y, "#888"),
            _dot(theirs, y, _THEIRS, 7),
            _dot(ours, y, _OURS),
        ]
    return parts


def chart(results: Results) -> str:
    width, height = _LEFT + len(_PANELS) * (_PANEL + _GAP), _TOP + _ROW * len(_CELLS) + 16
    title = "Scatter time as a multiple of u32 atomicAdd's; left is faster"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(12, 24, title, 'font-size="16" font-weight="bold"'),
        _dot(18, 44, _OURS),
        _text(30, 48, "cusmith reducer"),
        _dot(158, 44, _THEIRS, 7),
        _text(172, 48, "fastest of the built-in, atomic_ref, PyTorch and a CAS loop"),
        _text(width - 12, 48, results.machine, 'text-anchor="end" fill="#555"'),
    ]
    parts += [_text(12, _TOP + row * _ROW + 4, name) for row, name in enumerate(_CELLS)]
    for index, pattern in enumerate(_PANELS):
        parts += _panel(results, pattern, _LEFT + index * (_PANEL + _GAP))
    return "\n".join([*parts, "</svg>", ""])
