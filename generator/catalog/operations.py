"""The operations that a config can name."""

from dataclasses import dataclass
from typing import Literal

from .types import Kind, Type

# "zero" is -0 for floats, and "nan" is any NaN.
Identity = Literal["zero", "one", "all_ones", "lowest", "highest", "nan"]


@dataclass(frozen=True)
class Operation:
    name: str
    kinds: tuple[Kind, ...]
    # What it stores, for the comment on its calls.
    stores: str
    # The parameter after the cell, if any.
    parameter: Literal["operand", "limit", "index", ""] = "operand"
    # It is the operation `via`, with the operand that this function of the arithmetic makes.
    via: str = ""
    operand_from: str = ""
    # It often changes nothing, and then a retry loop can leave without writing.
    settles: bool = False
    # What a reducer starts from. An operation without one has no reducer.
    identity: Identity | None = None
    # False if combining with the identity changes some values.
    neutral: bool = True
    # A bool is 0 or 1, so each of its operations is a bitwise one.
    on_bool: str = ""
    # It is this operation of f32, except that it may flush subnormals to zero.
    ftz_of: str = ""

    def takes(self, type_: Type) -> bool:
        of_f32 = "f32" in (type_.like, type_.part)
        return type_.kind in self.kinds and (of_f32 or not self.ftz_of)

    @property
    def cpp(self) -> str:
        """The name of the form without a result; C++ has taken four of ours."""
        return f"bit_{self.name}" if self.name in ("and", "or", "xor", "not") else self.name


_INTEGERS: tuple[Kind, ...] = ("integer",)
_LOGICAL: tuple[Kind, ...] = ("bool", "integer")
_FLOATS: tuple[Kind, ...] = ("float", "pair", "vector")
_ORDERED: tuple[Kind, ...] = (*_LOGICAL, *_FLOATS)
_NUMBERS: tuple[Kind, ...] = (*_INTEGERS, *_FLOATS, "complex")

# fmt: off
OPERATIONS = {operation.name: operation for operation in (
    Operation("add", ("bool", *_NUMBERS, "pointer"), "the sum", identity="zero", on_bool="or"),
    Operation("add_ftz", _FLOATS, "the sum, in which subnormals may count as zeros",
              identity="zero", ftz_of="add"),
    Operation("sub", (*_NUMBERS, "pointer"), "the difference", via="add", operand_from="negate"),
    Operation("mul", ("bool", *_NUMBERS), "the product", identity="one", on_bool="and"),
    Operation("add_sat", _INTEGERS, "the sum, clamped to the type's range", settles=True),
    Operation("min", _ORDERED, "the smaller; a NaN wins, and -0 < +0",
              settles=True, identity="highest", on_bool="and"),
    Operation("max", _ORDERED, "the larger; a NaN wins, and -0 < +0",
              settles=True, identity="lowest", on_bool="or"),
    Operation("fmin", _FLOATS, "the smaller; a NaN loses", settles=True, identity="nan"),
    Operation("fmax", _FLOATS, "the larger; a NaN loses", settles=True, identity="nan"),
    Operation("absmax", _FLOATS, "the larger magnitude, without its sign; a NaN wins",
              settles=True, identity="zero", neutral=False),
    Operation("and", _LOGICAL, "the bitwise and", settles=True, identity="all_ones"),
    Operation("or", _LOGICAL, "the bitwise or", settles=True, identity="zero"),
    Operation("xor", _LOGICAL, "the bitwise exclusive or", identity="zero"),
    Operation("not", _LOGICAL, "the complement", "", via="xor", operand_from="all_ones"),
    Operation("logical_and", _LOGICAL, "1 if neither is 0, else 0", settles=True, on_bool="and"),
    Operation("logical_or", _LOGICAL, "0 if both are 0, else 1", settles=True, on_bool="or"),
    Operation("logical_xor", _LOGICAL, "1 if just one is 0, else 0", settles=True, on_bool="xor"),
    Operation("logical_not", _LOGICAL, "1 if the cell is 0, else 0", "",
              via="logical_xor", operand_from="one"),
    Operation("set_bit", _INTEGERS, "the value with bit `index` set", "index",
              via="or", operand_from="bit"),
    Operation("clear_bit", _INTEGERS, "the value with bit `index` cleared", "index",
              via="and", operand_from="all_but_bit"),
    Operation("inc", _INTEGERS, "`old >= limit ? 0 : old + 1`", "limit"),
    Operation("dec", _INTEGERS, "`old == 0 || old > limit ? limit : old - 1`", "limit"),
)}
# fmt: on

# These come with every type under `atomics` that is a word.
BASIC_OPERATIONS = (
    "load", "store", "exchange", "compare_and_swap", "compare_exchange", "fetch_update",
)  # fmt: skip


def tag_name(name: str) -> str:
    """An operation's name in the C++ namespace `op`."""
    return OPERATIONS[name].cpp if name in OPERATIONS else name


def basic_operations(type_: Type) -> tuple[str, ...]:
    return BASIC_OPERATIONS if type_.is_word else ()


def atomic_operations(type_: Type) -> list[str]:
    """The built-in ones that `atomics` offers."""
    return [name for name, operation in OPERATIONS.items() if operation.takes(type_)]
