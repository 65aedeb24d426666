"""What a config can name under `scatter`."""

from .reducers import reducer_operations
from .types import Type


def scatter_operations(type_: Type) -> list[str]:
    """What `all` means under `scatter`."""
    return reducer_operations(type_)
