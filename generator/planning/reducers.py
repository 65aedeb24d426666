"""Chooses each built-in reducer's algorithm."""

from dataclasses import dataclass, replace

from ..catalog.instructions import INSTRUCTIONS, VECTOR_INSTRUCTIONS, Instruction
from ..catalog.operations import OPERATIONS, Operation
from ..catalog.reducers import ARG_OPERATIONS, EXACT_SUM, SUM_OPERATIONS, carries, independent_part
from ..catalog.types import TYPES, Type
from .atomic_algorithms import Masked, Native
from .atomics import BITWISE, base_operation, instructions_by_sign
from .identities import identity, is_neutral
from .records import Algorithm, Function, Ladder, Variant, Verdict, up_to
from .reducer_algorithms import (
    ArgKey,
    ByMagnitude,
    BySign,
    ExactLimbs,
    KeepingNans,
    OnWord,
    SkippingZeros,
    Swap,
    TakeAndPut,
    UndoingCarries,
    WholeUnits,
    WideArgKey,
    WithCarry,
)


@dataclass(frozen=True)
class Reduction:
    """What is run on memory. It is printed as a C++ struct of the same name."""

    merge: Function
    # Empty for a partial result that the lanes of a warp take and put together.
    on_cells: Ladder
    # For narrow elements whose 32-bit word lies inside the range.
    on_words: Ladder = ()
    vector: Instruction | None = None
    # What a block_reducer runs in shared memory.
    partial: "Reduction | None" = None

    @property
    def identity(self) -> int:
        return identity(self.merge)

    @property
    def flags(self) -> list[str]:
        """Those of `reduction_on` in reduction.cuh that are true, other than `neutral`."""
        first = [type(step) for step in (*self.on_words, *self.on_cells)[:1]]
        flags = {
            "settles": self.merge.operation.settles,
            "direct": first in ([Native], [SkippingZeros]) and len(self.on_cells) == 1,
            "has_words": bool(self.on_words),
            "merges_words": bool(self.on_words) and first in ([TakeAndPut], [Swap]),
            "vectors_flush": first == [SkippingZeros],
            "by_exchange": not self.on_cells,
        }
        return [name for name, holds in flags.items() if holds]

    @property
    def neutral(self) -> bool:
        return is_neutral(self.merge)

    @property
    def instructions(self) -> list[Instruction]:
        used = [each for step in (*self.on_cells, *self.on_words) for each in step.instructions]
        used += [self.vector] if self.vector else []
        return used + (self.partial.instructions if self.partial else [])


@dataclass(frozen=True)
class Reducer(Variant):
    # That of each part, if there are several.
    reduction: Reduction
    parts: int
    # How two whole values merge, and the bits that change none; None if they are no word.
    merge: Function | None

    @property
    def identity(self) -> int:
        assert self.merge
        return identity(self.merge)

    @property
    def instructions(self) -> list[Instruction]:
        return self.reduction.instructions

    @property
    def ranked(self) -> bool:
        """Whether lanes merge it as integers: see arithmetic/ranks.cuh."""
        return self.type.like == "f64" and isinstance(self.ladder[0], BySign)

    @property
    def wide(self) -> bool:
        return self.parts == 1 and super().wide

    def _qualified(self, verdict: Verdict) -> Verdict:
        parts = "Part by part. " * (self.parts > 1)
        ends = " An element whose word reaches outside the range is updated by itself."
        reason = parts + verdict.reason + ends * bool(self.reduction.on_words)
        return replace(verdict, reason=reason)


@dataclass(frozen=True)
class CellVariant(Variant):
    """An operation that has a cell type of its own."""

    @property
    def wide(self) -> bool:
        return isinstance(self.ladder[0], WideArgKey)


def plan_built_in_reducer(type_: Type, name: str, newest: int) -> Variant:
    if name in ARG_OPERATIONS:
        key = WideArgKey() if type_.size > 4 else ArgKey(INSTRUCTIONS["u64", "max"])
        return CellVariant(type_, Operation(name, (), ""), (key,))
    if name in SUM_OPERATIONS:
        kind = ExactLimbs if name == EXACT_SUM else WholeUnits
        return CellVariant(type_, Operation(name, (), ""), (kind(INSTRUCTIONS["u64", "add"]),))

    base = base_operation(type_, OPERATIONS[name])
    element = independent_part(type_, base) or type_
    reduction = _reduction(Function(element, base), newest)
    whole = Function(type_, base) if type_.kind != "vector" else None
    ladder = reduction.on_words or reduction.on_cells
    return Reducer(type_, OPERATIONS[name], ladder, reduction, type_.size // element.size, whole)


def _reduction(merge: Function, newest: int) -> Reduction:
    type_, operation = merge.type, merge.operation
    vector = VECTOR_INSTRUCTIONS.get((type_.part or type_.like, operation.ftz_of or operation.name))
    return Reduction(
        merge,
        up_to(_on_cells(merge), newest),
        up_to(_on_words(merge), newest) if type_.size < 4 and is_neutral(merge) else (),
        vector if vector and vector.needs and vector.needs.sm <= newest else None,
        _partial(merge),
    )


def merging_loop(merge: Function, has_neutral_identity: bool) -> Algorithm:
    """Taking and putting needs a whole word, and leaves the identity there for others to merge."""
    swaps = merge.operation.settles or merge.type.size < 4 or not has_neutral_identity
    return Swap(merge) if swaps else TakeAndPut(merge)


def accumulates_in_f32(type_: Type, operation: Operation) -> bool:
    """Whether merging narrow floats in their own type would round at each update."""
    return type_.kind == "float" and type_.size < 4 and not operation.settles


def _on_cells(merge: Function) -> Ladder:
    type_, operation = merge.type, merge.operation
    name = operation.name
    if carries(type_, operation):
        return (WithCarry(INSTRUCTIONS[f"u{type_.width // 2}", "add"]),)
    if type_.size == 1 and name in BITWISE:
        return (Masked(INSTRUCTIONS["u32", name]),)
    if type_.kind == "float" and type_.size >= 4 and name in ("min", "max", "fmin", "fmax"):
        return (_by_sign(merge),)
    if type_.kind == "float" and type_.size >= 4 and name == "absmax":
        return (ByMagnitude(type_, INSTRUCTIONS[f"u{type_.width}", "max"]),)
    loop = merging_loop(merge, is_neutral(merge))
    if instruction := INSTRUCTIONS.get((type_.like, operation.ftz_of or name)):
        guarded = instruction.flushes and not operation.ftz_of
        best = SkippingZeros(instruction) if guarded else Native(instruction)
        return (best, loop) if best.global_only else (best,)
    return (*_packed_halves(type_.part, name), loop) if type_.kind == "pair" else (loop,)


def _on_words(merge: Function) -> Ladder:
    """For elements under 4 bytes: the operand is a word whose other fields hold the identity.
    Empty where that would be no quicker."""
    type_, name = merge.type, merge.operation.name
    if name in BITWISE:
        return (OnWord(INSTRUCTIONS["u32", name]),)
    if (type_.kind, name) == ("integer", "add"):
        return (UndoingCarries(INSTRUCTIONS["u32", "add"], type_),)
    packed = _packed_halves(type_.like, name)
    fields = replace(merge, each_field=True)
    if merge.operation.settles:
        return (*packed, Swap(fields)) if type_.size == 2 else ()
    return (*packed, TakeAndPut(fields))


def _packed_halves(half: str, name: str) -> Ladder:
    """The instruction for a word of two halves, if there is one."""
    if instruction := INSTRUCTIONS.get((f"{half}x2", name)):
        return (OnWord(instruction),)
    if instruction := INSTRUCTIONS.get((f"{half}x2", f"f{name}")):
        return (KeepingNans(instruction, INSTRUCTIONS["u32", "or"], TYPES[half]),)
    return ()


def _by_sign(merge: Function) -> Algorithm:
    width, name = merge.type.width, merge.operation.name
    winning_nan = {"max": (1 << width - 1) - 1, "min": (1 << width) - 1}.get(name, 0)
    return BySign(merge, *instructions_by_sign(merge), winning_nan)


def _partial(merge: Function) -> Reduction:
    """Shared memory has instructions for 32-bit integers alone. Two exchanges beat the loops that
    ptxas makes of the others as soon as updates meet."""
    type_, operation = merge.type, merge.operation
    if type_.size < 4:
        type_ = TYPES["f32" if type_.kind == "float" else "i32" if type_.signed else "u32"]
    merge = Function(type_, operation)
    [*_, last] = _on_cells(merge)
    if (type_.kind, operation.name, type_.size) == ("integer", "add", 8):
        last = WithCarry(INSTRUCTIONS["u32", "add"])
    in_hardware = last.instructions and not any(each.shared_loops for each in last.instructions)
    if in_hardware or isinstance(last, WithCarry):
        return Reduction(merge, (last,))
    return Reduction(merge, (Swap(merge),) if operation.settles else ())
