"""Chooses each reducer's algorithm."""

from dataclasses import dataclass, replace

from ..catalog.instructions import INSTRUCTIONS, VECTOR_INSTRUCTIONS, Instruction
from ..catalog.operations import OPERATIONS, Operation
from ..catalog.reducers import ARG_OPERATIONS, EXACT_SUM
from ..catalog.types import TYPES, Type
from .atomic_algorithms import Retry
from .atomics import BITWISE, base_operation, exact_ladder
from .records import Algorithm, Function, Ladder, Variant, Verdict, up_to
from .reducer_algorithms import (
    ArgKey,
    ByHalves,
    BySign,
    ByVectorOrHalves,
    ExactLimbs,
    KeepingNans,
    OnWord,
    TakeAndPut,
    UndoingCarries,
    WithCarry,
)


@dataclass(frozen=True)
class Reducer(Variant):
    merge: Function
    # The bits of the operand that changes no value.
    identity: int
    # With narrow elements, `ladder` works on whole words, and this on single cells at the ends of
    # the range. Empty where `ladder` works on single cells.
    at_ends: Ladder
    vector: Instruction | None

    @property
    def instructions(self) -> list[Instruction]:
        used = [each for step in (*self.ladder, *self.at_ends) for each in step.instructions]
        return [*used, self.vector] if self.vector else used

    def _qualified(self, verdict: Verdict) -> Verdict:
        ends = " A word that reaches outside the range gets the exact atomic." * bool(self.at_ends)
        return replace(verdict, reason=verdict.reason + ends)


def plan_reducer(type_: Type, name: str, newest: int) -> Variant:
    """An operation that has a cell type of its own gives a plain Variant."""
    if name in ARG_OPERATIONS:
        return Variant(type_, Operation(name, (), ""), (ArgKey(INSTRUCTIONS["u64", "max"]),))
    if name == EXACT_SUM:
        limbs = ExactLimbs(INSTRUCTIONS["u64", "add"], INSTRUCTIONS["u32", "or"])
        return Variant(type_, Operation(name, (), ""), (limbs,))

    base = base_operation(type_, OPERATIONS[name])
    merge = Function(type_, base)
    exact = exact_ladder(type_, base)
    words = _on_words(merge) if type_.size < 4 and _is_neutral(merge) else ()
    ladder = _on_cells(merge, exact) if type_.size >= 4 else words or exact
    vector = VECTOR_INSTRUCTIONS.get((type_.part or type_.like, name))
    return Reducer(
        type_,
        OPERATIONS[name],
        up_to(ladder, newest),
        merge,
        _identity(type_, base),
        at_ends=exact if words else (),
        vector=vector if vector and vector.needs and vector.needs.sm <= newest else None,
    )


def _is_neutral(merge: Function) -> bool:
    """Whether the identity leaves every value alone. Times 1 + 0i, an infinity gains a NaN."""
    type_, operation = merge.type, merge.operation
    clamps = type_.clamps_infinity and not operation.settles
    return operation.neutral and not clamps and (type_.kind, operation.name) != ("complex", "mul")


def _identity(type_: Type, operation: Operation) -> int:
    ones, sign = (1 << type_.width) - 1, 1 << (type_.width - 1)
    if type_.part:
        part = _identity(TYPES[type_.part], operation)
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


def _on_words(merge: Function) -> Ladder:
    """For elements under 4 bytes: the operand is a word whose other fields hold the identity.
    Empty where the exact algorithm is as good."""
    type_, name = merge.type, merge.operation.name
    if name in BITWISE:
        return (OnWord(INSTRUCTIONS["u32", name]),)
    if (type_.kind, name) == ("integer", "add"):
        return (UndoingCarries(INSTRUCTIONS["u32", "add"], type_),)

    packed = _packed_halves(type_.like, name)
    fields = replace(merge, each_field=True)
    if merge.operation.settles:
        return (*packed, Retry(fields)) if type_.size == 2 else ()
    return (*packed, TakeAndPut(fields))


def _packed_halves(half: str, name: str) -> Ladder:
    """The instruction for a word of two halves, if there is one."""
    if instruction := INSTRUCTIONS.get((f"{half}x2", name)):
        return (OnWord(instruction),)
    if instruction := INSTRUCTIONS.get((f"{half}x2", f"f{name}")):
        return (KeepingNans(instruction, INSTRUCTIONS["u32", "or"], TYPES[half]),)
    return ()


def _on_cells(merge: Function, exact: Ladder) -> Ladder:
    type_, name = merge.type, merge.operation.name
    if type_.kind == "float" and name in ("min", "max", "fmin", "fmax"):
        return (_by_sign(merge),)
    if (type_.kind, name, type_.size) == ("integer", "add", 16):
        return (WithCarry(INSTRUCTIONS["u64", "add"]),)
    if (type_.kind, name) == ("complex", "add") or (type_.size == 16 and name in BITWISE):
        half = INSTRUCTIONS[type_.part or "u64", name]
        vector = VECTOR_INSTRUCTIONS.get((type_.part, name))
        return (ByVectorOrHalves(vector, half), ByHalves(half)) if vector else (ByHalves(half),)

    *best, last = exact
    if last.method == "loop" and not merge.operation.settles:
        last = TakeAndPut(merge)
    if type_.kind == "pair" and not best:
        return (*_packed_halves(type_.part, name), last)
    return (*best, last)


def _by_sign(merge: Function) -> Algorithm:
    width, name = merge.type.width, merge.operation.name
    towards, away = ("max", "min") if name in ("max", "fmax") else ("min", "max")
    winning_nan = {"max": (1 << width - 1) - 1, "min": (1 << width) - 1}.get(name, 0)
    signed, unsigned = INSTRUCTIONS[f"i{width}", towards], INSTRUCTIONS[f"u{width}", away]
    return BySign(merge, signed, unsigned, winning_nan)
