"""What a config can name under `reducers`."""

from .operations import OPERATIONS
from .types import Type

ARG_OPERATIONS = ("arg_min", "arg_max")
EXACT_SUM = "exact_sum"
# These have a cell type of their own, and no atomic.
CELL_OPERATIONS = (*ARG_OPERATIONS, EXACT_SUM)


def reducer_operations(type_: Type) -> list[str]:
    """What `all` means under `reducers`."""
    if type_.kind in ("pointer", "vector"):
        return []
    names = [name for name, op in OPERATIONS.items() if op.identity and op.takes(type_)]
    if type_.kind in ("integer", "float") and type_.size <= 4:
        names += ARG_OPERATIONS
    if type_.name == "f32":
        names.append(EXACT_SUM)
    return names
