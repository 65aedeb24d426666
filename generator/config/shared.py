"""Reads `shared_memory`."""

from ..catalog.architectures import SHARED_KIB
from ..errors import quoted
from .document import Node, Scalar
from .reader import Reader
from .shared_model import Layout, Region, SharedMemory
from .types import TypeTable, check_alignment, in_order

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
    keys = reader.keys(node, "`shared_memory`", ("types", "layouts"))
    taken = {name: f"`shared::{name}`" for name in _SHARED_NAMES}
    taken |= dict.fromkeys(_LAYOUT_MEMBERS, "a member of every layout")
    layouts = []
    for key, entry in reader.entries(keys.get("layouts"), "`layouts`"):
        reader.name(key, "layout", taken)
        if regions := _regions(reader, types, key, entry):
            layouts.append(Layout(key.text, regions))
            _check_fit(reader, key, layouts[-1], architectures)
    return SharedMemory(
        in_order(type_ for type_, _ in types.resolve_all(keys.get("types"))),
        tuple(sorted(layouts, key=lambda layout: layout.name)),
    )


def _regions(reader: Reader, types: TypeTable, layout: Scalar, node: Node) -> tuple[Region, ...]:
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
        type_ = types.resolve(name) if name else None
        count = reader.number(keys.get("count"), "the count")
        align = reader.alignment(keys.get("align"))
        if type_:
            if align:
                check_alignment(reader, keys["align"], align, type_)
            regions.append(Region(key.text, type_, align or type_.align, count))
    return tuple(regions)


def _check_fit(reader: Reader, key: Scalar, layout: Layout, architectures: tuple[int, ...]) -> None:
    smallest = min(architectures, key=SHARED_KIB.__getitem__)
    limit = SHARED_KIB[smallest] * 1024
    if layout.least_bytes > limit:
        reader.report(
            key.at,
            f"the layout {quoted(layout.name)} needs {layout.least_bytes:,} bytes, but a block has "
            f"{limit:,} on sm_{smallest}",
            f"lower its counts, or leave {smallest} out of `architectures`",
        )
