"""Finds each tile's arrangement: that with the fewest wavefronts, and then the least memory."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import lcm

from ..catalog.banks import MATRIX_ROWS, PIECE_BYTES, TMA_BOX_SIDE, WIDE_ACCESSES
from ..config.shared_model import Tile
from ..errors import Problems, quoted
from .arrangements import Arrangement, arrangements, plain_array
from .wavefronts import Pattern, folded_columns, pattern


@dataclass(frozen=True)
class Cost:
    """The wavefronts in which an access covers the tile once."""

    access: str
    wavefronts: int
    # With no conflict.
    least: int
    # In a plain array; None if that would misalign the access.
    plain: int | None

    @property
    def conflicts(self) -> int:
        return self.wavefronts - self.least


@dataclass(frozen=True)
class TilePlan:
    tile: Tile
    arrangement: Arrangement
    # For each access but `tma`, in which warps take no part.
    costs: tuple[Cost, ...]

    @property
    def conflicts(self) -> int:
        return sum(cost.conflicts for cost in self.costs)

    @property
    def spare_bytes(self) -> int:
        return self.arrangement.bytes - self.tile.rows * self.tile.columns * self.tile.type.size

    @property
    def kind(self) -> str:
        if self.arrangement.swizzle:
            return "swizzled"
        if self.arrangement.panel:
            return "panels"
        return "plain" if self.arrangement.stride == self.tile.columns else "padded"

    @property
    def summary(self) -> str:
        """The arrangement, in words."""
        chosen, size = self.arrangement, self.tile.type.size
        parts = []
        if chosen.panel:
            parts.append(f"panels of {chosen.stride} columns")
        elif chosen.stride != self.tile.columns:
            parts.append(f"rows padded to {chosen.stride} elements")
        if swizzle := chosen.swizzle:
            unit, period = swizzle.unit * size, swizzle.rows * swizzle.keys
            parts.append(f"an XOR swizzle of {unit}-byte units that repeats every {period} rows")
        return ", with ".join(parts) or "a plain array"


def plan_tile(tile: Tile, problems: Problems) -> TilePlan | None:
    plan = solve(tile)
    name = f"the tile {quoted(tile.name)}"
    if plan is None:
        wrong = f"tma copies boxes of up to {TMA_BOX_SIDE} rows and columns"
        if solve(replace(tile, rows=MATRIX_ROWS * 2)):
            rows = tile.rows + -tile.rows % MATRIX_ROWS
            problems.add(tile.at, f"{wrong}, and none divides {name}", f"give it {rows} rows")
        else:
            wrong += f", and wmma needs each row of {name} in one"
            problems.add(tile.accesses_at, wrong, "use `ldmatrix` for `wmma`, or fewer columns")
    elif tile.conflict_free and plan.conflicts:
        clashing = "; nor for ".join(" with ".join(each) for each in clashes(tile))
        problems.add(
            tile.accesses_at,
            f"no layout of {name} is free of bank conflicts for {clashing}",
            "remove one access of each set, or remove `require: conflict_free` to get the best",
        )
    return plan


def solve(tile: Tile) -> TilePlan | None:
    """None if the copy engine has no box for the tile."""
    panels = 1
    if "tma" in tile.accesses:
        panels = lcm(*(each.stride for each in arrangements(tile) if each.panel))
    patterns = {name: pattern(tile, name, panels) for name in tile.accesses if name != "tma"}
    if (chosen := _best(tile, list(patterns.values()))) is None:
        return None
    plain = plain_array(tile)
    misaligns = WIDE_ACCESSES if plain.contiguous_bytes < PIECE_BYTES else ()
    costs = tuple(
        Cost(
            name,
            each.wavefronts(chosen),
            each.least,
            None if name in misaligns else each.wavefronts(plain),
        )
        for name, each in patterns.items()
    )
    return TilePlan(tile, chosen, costs)


def clashes(tile: Tile) -> list[tuple[str, ...]]:
    """The smallest sets of its accesses that no arrangement frees of conflicts."""
    found: list[tuple[str, ...]] = []
    for count in range(1, len(tile.accesses) + 1):
        for some in combinations(tile.accesses, count):
            if not any(set(each) <= set(some) for each in found):
                plan = solve(replace(tile, accesses=some))
                if plan and plan.conflicts:
                    found.append(some)
    return found


def _best(tile: Tile, patterns: list[Pattern]) -> Arrangement | None:
    """Among equals, it takes one that also suits a warp that spans several short columns."""
    folded = folded_columns(tile)
    least = sum(each.least for each in patterns)
    best, best_score = None, (0, 0, 0)
    for candidate in arrangements(tile):
        unbeatable = candidate.bytes > best_score[1] or best_score[2] == folded.least
        if best and best_score[0] == least and unbeatable:
            break
        wavefronts = sum(each.wavefronts(candidate) for each in patterns)
        if best is None or (wavefronts, candidate.bytes) <= best_score[:2]:
            score = wavefronts, candidate.bytes, folded.wavefronts(candidate)
            if best is None or score < best_score:
                best, best_score = candidate, score
    return best
