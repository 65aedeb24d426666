"""The value that a reduction starts from."""

from dataclasses import replace

from ..catalog.types import TYPES
from .records import Function


def identity(merge: Function) -> int:
    """Its bits."""
    type_, operation = merge.type, merge.operation
    ones, sign = (1 << type_.width) - 1, 1 << (type_.width - 1)
    if type_.part:
        part = identity(replace(merge, type=TYPES[type_.part]))
        real = (type_.kind, operation.identity) == ("complex", "one")
        return part if real else part << type_.width // 2 | part
    if type_.kind == "float":
        largest = type_.largest
        values = {"zero": sign, "one": type_.one, "lowest": sign | largest, "highest": largest}
        values["nan"] = sign - 1
    else:
        lowest = sign if type_.signed else 0
        values = {"zero": 0, "one": 1, "lowest": lowest, "highest": ones ^ lowest}
        values["all_ones"] = 1 if type_.kind == "bool" else ones
    if operation.identity not in values:
        raise LookupError(
            f"{operation.name} starts from {operation.identity}; {type_.name} has none"
        )
    return values[operation.identity]


def is_neutral(merge: Function) -> bool:
    """Whether the identity leaves every value alone. Times 1 + 0i, an infinity gains a NaN."""
    type_, operation = merge.type, merge.operation
    clamps = type_.clamps_infinity and not operation.settles
    return operation.neutral and not clamps and (type_.kind, operation.name) != ("complex", "mul")
