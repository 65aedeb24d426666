"""What a config can name under `reducers`."""

from .operations import OPERATIONS, Operation
from .types import TYPES, Type

ARG_OPERATIONS = ("arg_min", "arg_max")
EXACT_SUM = "exact_sum"
FIXED_SUM = "fixed_sum"
SUM_OPERATIONS = (EXACT_SUM, FIXED_SUM)
# These have a cell type of their own, and no atomic.
CELL_OPERATIONS = (*ARG_OPERATIONS, *SUM_OPERATIONS)


def independent_part(type_: Type, operation: Operation) -> Type | None:
    """The parts that a reducer updates one by one, where that is right and either quicker than the
    whole or the only way that the type's alignment leaves."""
    loose = type_.align < type_.size
    if type_.kind == "integer" and operation.name in ("and", "or", "xor"):
        size = min(type_.align, 8)
        return TYPES[f"u{size * 8}"] if size < type_.size else None
    lane_by_lane = type_.kind == "vector" or (type_.kind == "pair" and loose)
    if lane_by_lane or (type_.kind, operation.identity) == ("complex", "zero"):
        return TYPES[type_.part] if type_.align >= TYPES[type_.part].size else None
    return None


def carries(type_: Type, operation: Operation) -> bool:
    """Whether it is a sum of two integer halves, with a carry between them."""
    halved = type_.size == 16 or (type_.size == 8 and type_.align < 8)
    return (
        (type_.kind, operation.name) == ("integer", "add")
        and halved
        and type_.align * 2 >= type_.size
    )


def reducer_operations(type_: Type) -> list[str]:
    """The built-in ones that `reducers` offers."""
    aligned = type_.align == type_.size
    names = [
        name
        for name, operation in OPERATIONS.items()
        if operation.identity
        and operation.takes(type_)
        and type_.kind != "pointer"
        and (aligned or independent_part(type_, operation) or carries(type_, operation))
    ]
    if type_.kind in ("integer", "float") and type_.size <= 8:
        names += ARG_OPERATIONS
    if type_.kind == "float" and type_.size >= 2:
        names.append(EXACT_SUM)
    if type_.kind == "float" and type_.size >= 4:
        names.append(FIXED_SUM)
    return names
