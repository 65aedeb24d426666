"""Plans `shared_memory`: its tiles, and then the layouts that may hold them."""

from dataclasses import dataclass
from math import lcm

from ..catalog.architectures import BANK_BYTES, DYNAMIC_ALIGNMENT, SHARED_KIB
from ..catalog.types import Type
from ..config.model import Config
from ..config.shared_model import Layout, Region, Tile
from ..errors import Location, Problems, quoted
from .tiles import TilePlan, plan_tile


@dataclass(frozen=True)
class RegionPlan:
    name: str
    # Of its elements, or of those of its tiles.
    type: Type
    tile: Tile | None
    size: int
    align: int
    # None where it is given at run time.
    count: int | None


@dataclass(frozen=True)
class LayoutPlan:
    name: str
    regions: tuple[RegionPlan, ...]

    @property
    def align(self) -> int:
        return max(region.align for region in self.regions)

    @property
    def least_bytes(self) -> int:
        """What the C++ `bytes()` gives when every run-time count is zero."""
        end = 0
        for region in self.regions:
            end += -end % region.align + (region.count or 0) * region.size
        return end + -end % 4 + max(self.align - DYNAMIC_ALIGNMENT, 0)


@dataclass(frozen=True)
class SharedPlan:
    # For each type, the bytes of which a row of `tile<T, R, C>` takes an odd number.
    tile_units: dict[Type, int]
    tiles: tuple[TilePlan, ...]
    layouts: tuple[LayoutPlan, ...]


def plan_shared(config: Config, problems: Problems) -> SharedPlan | None:
    if (shared := config.shared_memory) is None:
        return None
    room = _Room(config.architectures, problems)
    tiles: dict[str, TilePlan] = {}
    for tile in shared.tiles:
        what, remedy = f"the tile {quoted(tile.name)}", "give it fewer rows or columns"
        # Asked first of the bare elements, so that the solver meets no absurd size.
        fits = room.holds(tile.rows * tile.columns * tile.type.size, tile.at, what, remedy)
        plan = plan_tile(tile, problems) if fits else None
        if plan and room.holds(plan.arrangement.bytes, tile.at, what, remedy):
            tiles[tile.name] = plan
    layouts = (_plan_layout(layout, tiles, room, problems) for layout in shared.layouts)
    units = {type_: lcm(type_.size, BANK_BYTES) for type_ in shared.types}
    return SharedPlan(units, tuple(tiles.values()), tuple(filter(None, layouts)))


@dataclass(frozen=True)
class _Room:
    architectures: tuple[int, ...]
    problems: Problems

    def holds(self, bytes_: int, at: Location, what: str, remedy: str) -> bool:
        enough = [str(sm) for sm in self.architectures if SHARED_KIB[sm] * 1024 >= bytes_]
        if len(enough) == len(self.architectures):
            return True
        smallest = min(self.architectures, key=SHARED_KIB.__getitem__)
        wrong = f"{what} needs {bytes_:,} bytes, but a block has {SHARED_KIB[smallest] * 1024:,}"
        if enough:
            remedy += f", or set `architectures` to those with enough: {', '.join(enough)}"
        self.problems.add(at, f"{wrong} on sm_{smallest}", remedy)
        return False


def _plan_layout(
    layout: Layout, tiles: dict[str, TilePlan], room: _Room, problems: Problems
) -> LayoutPlan | None:
    """None if one of its tiles is in error."""
    if any(isinstance(each.type, Tile) and each.type.name not in tiles for each in layout.regions):
        return None
    regions = tuple(_plan_region(region, tiles, problems) for region in layout.regions)
    plan = LayoutPlan(layout.name, regions)
    room.holds(plan.least_bytes, layout.at, f"the layout {quoted(layout.name)}", "lower its counts")
    return plan


def _plan_region(region: Region, tiles: dict[str, TilePlan], problems: Problems) -> RegionPlan:
    if isinstance(region.type, Tile):
        chosen = tiles[region.type.name].arrangement
        type_, tile, size, align = region.type.type, region.type, chosen.bytes, chosen.align
    else:
        type_, tile, size, align = region.type, None, region.type.size, region.type.align
    # What a tile needs is the solver's choice, which the config can't be expected to know.
    if region.align and region.align < align and not tile:
        wrong = f"the alignment {region.align} is below that of {type_.name}"
        problems.add(region.align_at, wrong, f"use {align} or more")
    return RegionPlan(region.name, type_, tile, size, max(region.align or 1, align), region.count)
