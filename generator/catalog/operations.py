"""The operations that a config can name."""

from dataclasses import dataclass

from .types import Kind, Type


@dataclass(frozen=True)
class Operation:
    name: str
    kinds: tuple[Kind, ...]
    # The C++ parameter after the cell, if any.
    parameter: str = "operand"
    # It is `via` with this operand, where {arithmetic} is the type's C++ arithmetic.
    via: str = ""
    operand: str = ""
    # It often changes nothing, and then a retry loop can leave without writing.
    settles: bool = False
    reduces: bool = False

    @property
    def cpp(self) -> str:
        """The name of the form without a result; C++ has taken four of ours."""
        return f"bit_{self.name}" if self.name in ("and", "or", "xor", "not") else self.name


_INTEGERS: tuple[Kind, ...] = ("integer",)
_LOGICAL: tuple[Kind, ...] = ("bool", "integer")
_FLOATS: tuple[Kind, ...] = ("float", "pair")

OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation("add", (*_LOGICAL, *_FLOATS, "complex"), reduces=True),
        Operation(
            "sub", (*_INTEGERS, *_FLOATS, "complex"), via="add", operand="{arithmetic}::negate({})"
        ),
        Operation("mul", (*_LOGICAL, *_FLOATS, "complex"), reduces=True),
        Operation("add_sat", _INTEGERS, settles=True),
        Operation("min", (*_LOGICAL, *_FLOATS), settles=True, reduces=True),
        Operation("max", (*_LOGICAL, *_FLOATS), settles=True, reduces=True),
        Operation("fmin", _FLOATS, settles=True, reduces=True),
        Operation("fmax", _FLOATS, settles=True, reduces=True),
        Operation("and", _LOGICAL, settles=True, reduces=True),
        Operation("or", _LOGICAL, settles=True, reduces=True),
        Operation("xor", _LOGICAL, reduces=True),
        Operation("not", _LOGICAL, "", via="xor", operand="{arithmetic}::ones"),
        Operation("logical_and", _LOGICAL, settles=True),
        Operation("logical_or", _LOGICAL, settles=True),
        Operation("logical_xor", _LOGICAL, settles=True),
        Operation("logical_not", _LOGICAL, "", via="logical_xor", operand="1"),
        Operation("set_bit", _INTEGERS, "index", via="or", operand="{arithmetic}::bit(index)"),
        Operation(
            "clear_bit", _INTEGERS, "index", via="and", operand="{arithmetic}::all_but_bit(index)"
        ),
        Operation("inc", _INTEGERS, "limit"),
        Operation("dec", _INTEGERS, "limit"),
    )
}

# Every type under `atomics` has these.
BASIC_OPERATIONS = (
    "load", "store", "exchange", "compare_and_swap", "compare_exchange", "fetch_update",
)  # fmt: skip
# Under `reducers`, these name a cell type of their own.
ARG_OPERATIONS = ("arg_min", "arg_max")
EXACT_SUM = "exact_sum"


def atomic_operations(type_: Type) -> list[str]:
    """What `all` means under `atomics`."""
    own = [name for name, _ in type_.custom.expressions] if type_.custom else []
    return [name for name, operation in OPERATIONS.items() if type_.kind in operation.kinds] + own


def reducer_operations(type_: Type) -> list[str]:
    """What `all` means under `reducers`."""
    names = [name for name, op in OPERATIONS.items() if op.reduces and type_.kind in op.kinds]
    if type_.kind in ("integer", "float") and type_.size <= 4:
        names += ARG_OPERATIONS
    if type_.name == "f32":
        names.append(EXACT_SUM)
    return names
