"""Each tile's arrangement, with its wavefronts and its banks beside a plain array's."""

from dataclasses import asdict

from ..catalog.architectures import BANK_BYTES
from ..catalog.banks import BANKS, PIECE_BYTES
from ..config.shared_model import Tile
from ..planning import Plan
from ..planning.arrangements import Arrangement, plain_array
from ..planning.tiles import TilePlan, clashes
from .query import Query, pick

_DRAWN_ROWS = 8
_DRAWN_COLUMNS = 8


def select(plan: Plan, query: Query) -> list[TilePlan]:
    tiles = {each.tile.name: each for each in (plan.shared.tiles if plan.shared else ())}
    if query.tile:
        return [tiles[pick("--tile", query.tile, None, list(tiles), "shared_memory.tiles")]]
    return list(tiles.values())


def as_row(plan: TilePlan) -> dict[str, object]:
    tile, chosen = plan.tile, plan.arrangement
    return {
        "name": tile.name,
        "type": tile.type.name,
        "rows": tile.rows,
        "columns": tile.columns,
        "layout": {"kind": plan.kind, **asdict(chosen)},
        "accesses": [asdict(cost) | {"conflicts": cost.conflicts} for cost in plan.costs],
        "clashes": clashes(tile) if plan.conflicts else [],
        "banks": {
            "columns": list(_drawn_columns(tile)),
            "tile": _banks(tile, chosen),
            "plain": _banks(tile, plain_array(tile)),
        },
    }


def as_text(plan: TilePlan) -> str:
    tile, chosen = plan.tile, plan.arrangement
    lines = [
        f"tile {tile.name}, {tile.rows} x {tile.columns} of {tile.type.name}: {plan.summary}",
        f"{chosen.bytes:,} bytes, {plan.spare_bytes:,} of them spare, aligned to {chosen.align}",
    ]
    if box := chosen.box:
        lines.append(f"tma: boxes of {box.rows} x {box.columns}, CUtensorMapSwizzle {box.mode}")
    if plan.costs:
        table = [("access", "wavefronts", "conflicts", "plain array")]
        for cost in plan.costs:
            plain = "misaligned" if cost.plain is None else f"{cost.plain:,}"
            table.append((cost.access, f"{cost.wavefronts:,}", f"{cost.conflicts:,}", plain))
        lines += ["", *("{:<14}{:>12}{:>12}{:>14}".format(*row) for row in table)]
    if plan.conflicts:
        lines += ["", *(f"These clash: {', '.join(each)}." for each in clashes(tile))]
    return "\n".join([*lines, "", *_drawing(plan)])


def _drawn_columns(tile: Tile) -> range:
    """One for each piece, word or element, whichever is widest."""
    step = max((PIECE_BYTES if tile.wide else BANK_BYTES) // tile.type.size, 1)
    return range(0, tile.columns, step)[:_DRAWN_COLUMNS]


def _banks(tile: Tile, arrangement: Arrangement) -> list[list[int]]:
    return [
        [
            arrangement.offset(row, column) * tile.type.size // BANK_BYTES % BANKS
            for column in _drawn_columns(tile)
        ]
        for row in range(min(tile.rows, _DRAWN_ROWS))
    ]


def _drawing(plan: TilePlan) -> list[str]:
    tile = plan.tile
    columns = list(_drawn_columns(tile))
    ours, plain = (_banks(tile, each) for each in (plan.arrangement, plain_array(tile)))
    width = max(len(columns) * 4, len("the tile") + 2)

    def line(label: str, left: list[int], right: list[int]) -> str:
        sides = ["".join(f"{number:<4}" for number in side) for side in (left, right)]
        return f"{label:<8}{sides[0]:<{width}}|  {sides[1]}".rstrip()

    return [
        f"{'banks':<8}{'the tile':<{width}}|  a plain array",
        line("column", columns, columns),
        *(line(f"row {row}", ours[row], plain[row]) for row in range(len(ours))),
    ]
