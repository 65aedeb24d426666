"""What a config can name under `scatter`."""

from .reducers import ARG_OPERATIONS, CELL_OPERATIONS, EXACT_SUM, reducer_operations
from .types import Type

MEAN = "mean"
LOG_SUM_EXP = "logsumexp"
# No reducer has these, since an element's result needs all its terms.
SCATTER_ONLY = (MEAN, LOG_SUM_EXP)


def scatter_operations(type_: Type) -> list[str]:
    """The built-in ones that `scatter` offers."""
    offered = reducer_operations(type_)
    names = [name for name in offered if name not in CELL_OPERATIONS]
    if type_.align < type_.cell_align:
        return names
    if type_.kind in ("bool", "integer", "float") and type_.size <= 8:
        names += ARG_OPERATIONS
    names += [EXACT_SUM] * (EXACT_SUM in offered)
    names += [MEAN] * (type_.kind in ("integer", "float") and type_.size <= 8)
    return names + [LOG_SUM_EXP] * (type_.kind == "float")
