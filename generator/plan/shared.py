"""Plans `shared_memory`."""

from dataclasses import dataclass

from ..catalog.architectures import BANK_BYTES
from ..catalog.types import Type
from ..config.model import Config
from ..config.shared_model import Layout
from ..errors import Problems


@dataclass(frozen=True)
class SharedPlan:
    # For each type, the bytes of which a tile's row takes an odd number.
    tile_units: dict[Type, int]
    layouts: tuple[Layout, ...]


def plan_shared(config: Config, problems: Problems) -> SharedPlan | None:
    if (shared := config.shared_memory) is None:
        return None
    units = {type_: max(type_.size, BANK_BYTES) for type_ in shared.types}
    return SharedPlan(units, shared.layouts)
