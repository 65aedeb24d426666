"""Reads `shared_memory`."""

from difflib import get_close_matches

from ..catalog.types import Type
from ..errors import quoted
from .document import Node, Scalar
from .reader import Reader
from .shared_model import Layout, Region, SharedMemory, Tile
from .tiles import check_architectures, read_tiles
from .types import TypeTable, in_order

_SHARED_NAMES = (
    "size", "static_size", "dynamic_size", "dynamic", "warp_view", "warp_contiguous",
    "warp_strided", "fill", "tile", "detail", "shared",
)  # fmt: skip
_LAYOUT_MEMBERS = (
    "bytes", "prepare", "layout", "region_offset", "region_count", "region_data", "region_element",
)  # fmt: skip


def read_shared_memory(
    reader: Reader, types: TypeTable, node: Node, architectures: tuple[int, ...]
) -> SharedMemory:
    keys = reader.keys(node, "`shared_memory`", ("types", "tiles", "layouts"))
    taken = {name: f"`shared::{name}`" for name in _SHARED_NAMES}
    tiles = read_tiles(reader, types, keys.get("tiles"), taken)
    for tile in filter(None, tiles.values()):
        check_architectures(reader, tile, architectures)
    if tiles:
        taken["basic_tile"] = "the base class of tiles"
    taken |= dict.fromkeys(_LAYOUT_MEMBERS, "a member of every layout")
    layouts = []
    for key, entry in reader.entries(keys.get("layouts"), "`layouts`"):
        reader.name(key, "layout", taken)
        if regions := _regions(reader, types, tiles, key, entry):
            layouts.append(Layout(key.text, regions, key.at))
    return SharedMemory(
        in_order(type_ for type_, _ in types.resolve_all(keys.get("types"))),
        tuple(sorted(filter(None, tiles.values()), key=lambda tile: tile.name)),
        tuple(sorted(layouts, key=lambda layout: layout.name)),
    )


def _regions(
    reader: Reader, types: TypeTable, tiles: dict[str, Tile | None], layout: Scalar, node: Node
) -> tuple[Region, ...]:
    entries = reader.entries(node, f"the layout {quoted(layout.text)}")
    if not entries:
        wrong = f"the layout {quoted(layout.text)} has no region"
        reader.report(layout.at, wrong, "add one such as `keys: {type: u32}`")
    taken = dict.fromkeys(_LAYOUT_MEMBERS, "a member of every layout")
    for suffix in ("offset", "count"):
        taken |= {f"{key.text.lower()}_{suffix}": f"a region's {suffix}" for key, _ in entries}
        taken[f"{layout.text.lower().removesuffix('_' + suffix)}"] = "the layout's own name"
    taken["region"] = "a member of every layout"
    regions = []
    for key, entry in entries:
        reader.name(key, "region", taken)
        keys: dict[str, Node] = {"type": entry}
        if not isinstance(entry, Scalar) or not entry.text:
            what = f"the region {quoted(key.text)}"
            keys = reader.keys(entry, what, ("type", "count", "align"), required=("type",))
        name = reader.scalar(keys.get("type"), "`type`")
        type_ = _region_type(reader, types, tiles, name) if name else None
        count = reader.number(keys.get("count"), "the count")
        align = reader.alignment(keys.get("align"))
        if type_:
            # Saying a type's own alignment changes nothing.
            own = isinstance(type_, Type) and align == type_.align
            at = keys.get("align", key).at
            regions.append(Region(key.text, type_, None if own else align, count, at))
    return tuple(regions)


def _region_type(
    reader: Reader, types: TypeTable, tiles: dict[str, Tile | None], name: Scalar
) -> Type | Tile | None:
    if name.text.lower() in tiles:
        return tiles[name.text.lower()]
    if not types.knows(name.text) and (close := get_close_matches(name.text.lower(), tiles, n=1)):
        reader.report(name.at, f"unknown type {quoted(name.text)}", f"did you mean {close[0]!r}?")
        return None
    return types.resolve(name)
