"""The speeds that cusmith aims for, as ratios to a peer."""

from dataclasses import dataclass
from statistics import geometric_mean

from results import STANDARD, Results


@dataclass(frozen=True)
class Target:
    cells: tuple[str, ...]
    least: float
    patterns: tuple[str, ...] = STANDARD
    # The start of a peer's name; empty for the fastest.
    peer: str = ""
    # The patterns' geometric mean counts, not their worst.
    mean: bool = False
    # What to call the cells, where they are too many to list.
    label: str = ""

    def figures(self, results: Results) -> dict[str, float]:
        """By cell; without those whose peer didn't run."""
        combine = geometric_mean if self.mean else min
        return {
            cell: combine([results.ratio(cell, pattern, self.peer) for pattern in self.patterns])
            for cell in self.cells
            if results.peers(cell, self.patterns[0], self.peer)
        }


def _cells(family: str, types: str, operations: str = "add") -> tuple[str, ...]:
    return tuple(f"{family} {t} {name}" for t in types.split() for name in operations.split())


_ONE_INSTRUCTION = (
    *_cells("atomic", "u32 u64", "add max bit_and bit_or bit_xor exchange"),
    *_cells("atomic", "u32", "sub min inc dec"),
    *_cells("atomic", "i32 i64", "min max"),
    *_cells("atomic", "i32 f32 f64 f16x2 bf16x2"),
    "atomic f32 exchange",
)
_LOOPS = (*_cells("atomic", "f16 bf16 u8 u16"), "atomic f32 mul")
_HALVES = _cells("reducer", "f16 bf16")
_FLOATS = _cells("reducer", "f32 f64")
_NARROW = _cells("reducer", "u8 u16")
_TRANSPOSES = ("transpose u16", "transpose u32", "transpose u64")
_ODD = ("staging u8 at an odd offset", "staging u16 at an odd offset")
_COPY = ("copy",)

TARGETS = (
    Target(_ONE_INSTRUCTION, 0.97, peer="built-in", label="atomics of one instruction"),
    Target(("atomic f32 add (half zeros)",), 0.97, peer="built-in"),
    Target(_cells("atomic", "f32 f64", "min max"), 2.4, peer="atomic_ref", mean=True),
    Target(_cells("atomic", "u8", "bit_and bit_or bit_xor"), 3, peer="atomic_ref", mean=True),
    Target(_LOOPS, 20, ("one",)),
    Target(_LOOPS, 5, ("runs",)),
    Target(_HALVES, 2.5, ("random",), "built-in"),
    Target(_HALVES, 100, ("bins",), "built-in"),
    Target(_HALVES, 0.95, peer="PyTorch"),
    Target(_HALVES, 3, ("one", "runs"), "PyTorch"),
    Target(_FLOATS, 3, ("one", "runs"), "built-in"),
    Target(_FLOATS, 0.95, ("bins", "zipf", "random", "dense"), "built-in"),
    Target(_cells("reducer", "f32 f64", "min max"), 3, peer="atomic_ref", mean=True),
    Target(_NARROW, 100, ("bins",), "atomic_ref"),
    Target(_NARROW, 2.5, ("random",), "atomic_ref"),
    Target(tuple(f"{cell} (half zeros)" for cell in _NARROW), 2.5, ("random",), "atomic_ref"),
    Target(("reducer f32 mul",), 10, ("bins",), "CAS loop"),
    Target(("reducer f32 mul",), 100, ("zipf",), "CAS loop"),
    Target(("rows bf16",), 1.7, ("rows",), "built-in pairs"),
    Target(("rows f32",), 1.35, ("rows",), "built-in"),
    Target(("block_reducer f32", "block_reducer counts"), 15, ("histogram",), "built-in"),
    Target(("exact_sum f32",), 1 / 3, ("bins",), "built-in"),
    Target(tuple(f"stream u{bits}" for bits in (8, 16, 32, 64)), 0.9, _COPY, "cudaMemcpy"),
    Target(_TRANSPOSES, 0.85, _COPY, "cudaMemcpy"),
    Target(_TRANSPOSES, 1, _COPY, "padded by one"),
    Target(tuple(f"staging aligned to {n}" for n in (4, 8, 16)), 0.97, _COPY, "memcpy_async"),
    Target(_ODD, 1.5, _COPY, "memcpy_async"),
)
