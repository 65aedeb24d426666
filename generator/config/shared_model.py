"""A valid `shared_memory` section."""

from dataclasses import dataclass

from ..catalog.architectures import DYNAMIC_ALIGNMENT
from ..catalog.types import Type


@dataclass(frozen=True)
class Region:
    name: str
    type: Type
    align: int
    # None where it is given at run time.
    count: int | None


@dataclass(frozen=True)
class Layout:
    name: str
    regions: tuple[Region, ...]

    @property
    def align(self) -> int:
        return max(region.align for region in self.regions)

    @property
    def least_bytes(self) -> int:
        """What the C++ `bytes()` gives when every run-time count is zero."""
        end = 0
        for region in self.regions:
            end += -end % region.align + (region.count or 0) * region.type.size
        return end + -end % 4 + max(self.align - DYNAMIC_ALIGNMENT, 0)


@dataclass(frozen=True)
class SharedMemory:
    types: tuple[Type, ...]
    layouts: tuple[Layout, ...]

    @property
    def buffer_types(self) -> list[Type]:
        return []
