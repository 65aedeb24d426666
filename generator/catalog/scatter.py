"""What a config can name under `scatter`."""

from .operations import OPERATIONS
from .reducers import ARG_OPERATIONS
from .types import Type


def scatter_operations(type_: Type) -> list[str]:
    """What `all` means under `scatter`."""
    names = [name for name, op in OPERATIONS.items() if op.identity and op.takes(type_)]
    if type_.kind in ("bool", "integer", "float") and type_.size <= 8:
        names += ARG_OPERATIONS
    return names
