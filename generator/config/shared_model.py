"""A valid `shared_memory` section."""

from dataclasses import dataclass, field

from ..catalog.banks import WIDE_ACCESSES
from ..catalog.types import Type
from ..errors import Location


@dataclass(frozen=True)
class Tile:
    name: str
    type: Type
    rows: int
    columns: int
    # In the catalog's order.
    accesses: tuple[str, ...]
    conflict_free: bool = False
    at: Location = field(default=Location(), compare=False, repr=False)
    accesses_at: Location = field(default=Location(), compare=False, repr=False)

    @property
    def wide(self) -> bool:
        """Whether it is reached 16 bytes at a time."""
        return any(access in WIDE_ACCESSES for access in self.accesses)


@dataclass(frozen=True)
class Region:
    name: str
    type: Type | Tile
    # None for the type's own.
    align: int | None
    # None where it is given at run time.
    count: int | None
    align_at: Location = field(compare=False, repr=False)


@dataclass(frozen=True)
class Layout:
    name: str
    regions: tuple[Region, ...]
    at: Location = field(compare=False, repr=False)


@dataclass(frozen=True)
class SharedMemory:
    types: tuple[Type, ...]
    tiles: tuple[Tile, ...]
    layouts: tuple[Layout, ...]

    @property
    def buffer_types(self) -> list[Type]:
        """Those whose tiles give their pieces as buffers."""
        return [tile.type for tile in self.tiles if tile.wide]
