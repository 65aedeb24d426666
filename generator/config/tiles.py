"""Reads `shared_memory.tiles`."""

from ..catalog.architectures import LDMATRIX, TMA
from ..catalog.banks import ACCESSES, FRAGMENTS, PIECE_BYTES
from ..errors import quoted
from .document import Node, Scalar
from .reader import Reader
from .shared_model import Tile
from .types import TypeTable

_REQUIRED = ("type", "rows", "columns", "access")
# A class hides the inherited member that has its name.
_MEMBERS = (
    "value_type", "offset", "data", "load", "store", "kRows", "kColumns", "kStride",
    "kContiguousBytes", "kTmaSwizzle", "kTmaRows", "kTmaColumns",
)  # fmt: skip
_ACCESS_SYNONYMS = {"stmatrix": "ldmatrix", "cols": "columns", "col_vectors": "column_vectors"}


def read_tiles(
    reader: Reader, types: TypeTable, node: Node | None, taken: dict[str, str]
) -> dict[str, Tile | None]:
    """By their names in lower case. None for one with errors, which its uses don't repeat."""
    tiles: dict[str, Tile | None] = {}
    for key, entry in reader.entries(node, "`tiles`"):
        named = _check_name(reader, types, key, taken)
        tile = _tile(reader, types, key, entry)
        tiles.setdefault(key.text.lower(), tile if named else None)
    return tiles


def check_architectures(reader: Reader, tile: Tile, architectures: tuple[int, ...]) -> None:
    """One that has the instruction is enough, since the tile itself works on all of them."""
    for access, feature in (("ldmatrix", LDMATRIX), ("tma", TMA)):
        if access in tile.accesses and max(architectures) < feature.sm:
            wrong = f"none of the architectures has {access}"
            remedy = f"remove it, or add {feature.sm} to `architectures`"
            reader.report(tile.accesses_at, wrong, remedy)


def _check_name(reader: Reader, types: TypeTable, key: Scalar, taken: dict[str, str]) -> bool:
    if not reader.name(key, "tile", taken):
        return False
    # A region's `type` can name either.
    is_type = types.knows(key.text)
    if is_type or key.text in _MEMBERS:
        holder = "a type" if is_type else "a member of every tile"
        reader.report(key.at, f"the tile name {key.text!r} collides with {holder}", "rename it")
        return False
    return True


def _tile(reader: Reader, types: TypeTable, key: Scalar, entry: Node) -> Tile | None:
    keys = reader.keys(entry, f"the tile {quoted(key.text)}", (*_REQUIRED, "require"), _REQUIRED)
    name = reader.scalar(keys.get("type"), "`type`")
    type_ = types.resolve(name) if name else None
    rows, columns = (_extent(reader, keys.get(side), side) for side in ("rows", "columns"))
    given = reader.choices(keys.get("access"), "access", _access, ACCESSES)
    required = reader.choices(keys.get("require"), "requirement", _requirement, ["conflict_free"])
    if "access" in keys and reader.items(keys["access"]) and not reader.scalars(keys["access"], ""):
        reader.report(keys["access"].at, "`access` is empty", f"list some of {', '.join(ACCESSES)}")
    if not (type_ and rows and columns and given):
        return None
    accesses = tuple(access for access in ACCESSES if access in given)
    tile = Tile(key.text, type_, rows, columns, accesses, bool(required), key.at, keys["access"].at)
    if fault := _access_fault(tile):
        reader.report(tile.accesses_at, *fault)
        return None
    return tile


def _extent(reader: Reader, node: Node | None, side: str) -> int | None:
    value = reader.number(node, f"`{side}`")
    if node and value == 0:
        reader.report(node.at, f"a tile can't have 0 {side}", "give it 1 or more")
    return value


def _access_fault(tile: Tile) -> tuple[str, str] | None:
    type_ = tile.type
    if tile.wide and PIECE_BYTES % type_.size:
        wrong = f"{PIECE_BYTES} bytes hold no whole number of {type_.name}, of {type_.size} bytes"
        return wrong, "reach it by `rows` and `columns` only"
    if "wmma" in tile.accesses:
        if (fragment := FRAGMENTS.get(type_.like)) is None:
            wrong = f"wmma has no fragment of {type_.name}"
            return wrong, f"remove `wmma`, or use one of {', '.join(FRAGMENTS)}"
        if min(tile.rows, tile.columns) < fragment.side:
            wrong = f"a wmma fragment of {type_.name} is larger than the tile"
            return wrong, f"give it at least {fragment.side} rows and columns"
    if "tma" in tile.accesses and tile.columns * type_.size % PIECE_BYTES:
        fitting = tile.columns + -tile.columns % (PIECE_BYTES // type_.size)
        wrong = f"tma copies rows of a multiple of {PIECE_BYTES} bytes"
        return f"{wrong}, not {tile.columns * type_.size}", f"give the tile {fitting} columns"
    return None


def _plain(text: str) -> str:
    return text.lower().replace("-", "_").replace(" ", "_")


def _access(text: str) -> str | None:
    name = _ACCESS_SYNONYMS.get(_plain(text), _plain(text))
    return next((each for each in (name, name + "s") if each in ACCESSES), None)


def _requirement(text: str) -> str | None:
    return "conflict_free" if _plain(text) == "conflict_free" else None
