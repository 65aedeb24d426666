"""The headers and tests of `shared_memory`."""

from ..catalog.banks import FRAGMENTS
from ..config.shared_model import Tile
from ..planning import Plan
from .family import Family, includes, plain_header, plain_tests
from .render import File

_FOR_TILES = tuple(
    f"api/memory/{name}.cuh" for name in ("fragments", "shared", "tile", "tile_copies")
)


def shared_family(plan: Plan) -> Family:
    family = Family("shared")
    if (shared := plan.shared) is None:
        return family
    family.members += [(plain_header(path), []) for path in ("copy.cuh", *_FOR_TILES)]
    for type_, unit in shared.tile_units.items():
        context = {"type": type_, "unit": unit, "includes": includes(_FOR_TILES, [type_])}
        header = File(f"shared/{type_.name}.cuh", "shared/type.cuh", context)
        family.members.append((header, [type_]))
    for each in shared.tiles:
        tile = each.tile
        buffer = [f"buffer/{tile.type.name}.cuh"] if tile.wide else []
        context = {"plan": each, "includes": includes([*_FOR_TILES, *buffer], [tile.type])}
        family.members.append((File(_tile_path(tile), "shared/tile.cuh", context), [tile.type]))
    for layout in shared.layouts:
        types = [region.type for region in layout.regions]
        tiles = [_tile_path(region.tile) for region in layout.regions if region.tile]
        context = {"layout": layout, "includes": includes(["api/memory/layout.cuh", *tiles], types)}
        header = File(f"layout/{layout.name}.cuh", "shared/layout.cuh", context)
        family.members.append((header, types))

    family.tests += plain_tests("copies.cu")
    # The copies see only an element's size and alignment.
    copied = {(type_.size, type_.align): type_ for type_ in reversed(shared.tile_units)}
    context = {"types": list(shared.tile_units), "copied": list(copied.values())}
    family.tests.append(File("shared.cu", "tests/shared.cu", context))
    if shared.tiles:
        context = {"tiles": [each.tile for each in shared.tiles], "fragments": FRAGMENTS}
        family.tests.append(File("tiles.cu", "tests/tiles.cu", context))
    if shared.layouts:
        family.tests.append(File("layouts.cu", "tests/layouts.cu", {"layouts": shared.layouts}))
    return family


def _tile_path(tile: Tile) -> str:
    return f"tile/{tile.name}.cuh"
