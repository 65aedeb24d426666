"""atomic_*.cu and reducers.cu: each variant, with one update a thread."""

from collections.abc import Callable, Sequence

import tables
from results import Results
from targets import Speed, Suite

_STANDARD = ("one", "bins", "zipf", "runs", "random", "dense")
_FLOOR = 0.9


def _grid(results: Results, works: Sequence[str], entry: Callable[[str, str], str]) -> str:
    patterns = list(dict.fromkeys(pattern for work in works for pattern in results.times[work]))
    rows = ([work, *(entry(work, pattern) for pattern in patterns)] for work in works)
    return tables.table(["Variant", *patterns], rows)


def _body(results: Results, works: Sequence[str]) -> list[str]:
    def speed(work: str, pattern: str) -> str:
        figure = results.speed(work, pattern)
        shown = tables.speed(figure)
        return f"**{shown}**" if figure and figure.value < _FLOOR else shown

    def multiple(work: str, pattern: str) -> str:
        return tables.multiple(results.time(work, pattern))

    parts = [f"In the grids of speeds, bold is under {_FLOOR}."]
    if atomics := [work for work in works if work.startswith("atomic ")]:
        parts += ["### Atomics: speed over the fastest peer", _grid(results, atomics, speed)]
    if reducers := [work for work in works if work.startswith("reducer ")]:
        parts += ["### Reducers: speed over the fastest peer", _grid(results, reducers, speed)]
        parts += ["### Reducers: time over the read", _grid(results, reducers, multiple)]
    return parts


def _variants(family: str, types: str, operations: str = "add") -> tuple[str, ...]:
    return tuple(f"{family} {t} {name}" for t in types.split() for name in operations.split())


_ONE_INSTRUCTION = (
    *_variants("atomic", "u32 u64", "add max bit_and bit_or bit_xor exchange"),
    *_variants("atomic", "u32", "sub min inc dec"),
    *_variants("atomic", "i32 i64", "min max"),
    *_variants("atomic", "i32 f32 f64 f16x2 bf16x2"),
    "atomic f32 exchange",
)
_EXTREMES = _variants("atomic", "f32 f64", "min max fmin fmax absmax")
_LOOPS = (*_variants("atomic", "f16 bf16 u8 u16"), "atomic f32 mul")
_HALVES = _variants("reducer", "f16 bf16")
_FLOATS = _variants("reducer", "f32 f64")
_NARROW = _variants("reducer", "u8 u16")
_BYTE_BITS = _variants("atomic", "u8", "bit_and bit_or bit_xor")

SUITE = Suite(
    "Each atomic and reducer",
    order=60,
    starts=("atomic ", "reducer "),
    about="One update a thread.",
    targets=(
        Speed(_ONE_INSTRUCTION, 0.97, other="built-in", label="atomics of one instruction"),
        Speed(_EXTREMES, 1.1, averaged=True, label="atomic float extremes"),
        Speed(_EXTREMES, 0.7, label="atomic float extremes"),
        Speed(("reducer f64 max",), 0.8, ("channels",)),
        Speed(("reducer f32 max",), 0.8, ("random",)),
        Speed(_BYTE_BITS, 3, averaged=True),
        Speed(_LOOPS, 20, ("one",)),
        Speed(_LOOPS, 5, ("runs",)),
        Speed(_HALVES, 0.95, _STANDARD),
        Speed(_HALVES, 3, ("one", "runs")),
        Speed(_FLOATS, 3, ("one", "runs")),
        Speed(_FLOATS, 0.95, ("bins", "zipf", "random", "dense")),
        Speed(_variants("reducer", "f32 f64", "min max"), 1, _STANDARD, averaged=True),
        Speed(_variants("reducer", "f32 bf16", "absmax"), 1, _STANDARD, averaged=True),
        Speed(_NARROW, 100, ("bins",)),
        Speed(_NARROW, 2.5, ("random",)),
        Speed(tuple(f"{work} (half zeros)" for work in _NARROW), 2.5, ("random",)),
        Speed(("reducer f32 mul",), 10, ("bins",)),
        Speed(("reducer f32 mul",), 100, ("zipf",)),
    ),
    body=_body,
)
