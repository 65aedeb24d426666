"""Chooses each reducer cell's algorithm. These may reassociate, and disturb their range."""

from ..catalog.instructions import INSTRUCTIONS, VECTOR_INSTRUCTIONS, Instruction
from ..catalog.operations import ARG_OPERATIONS, EXACT_SUM, OPERATIONS
from ..catalog.types import TYPES, Type
from .atomics import plan_atomic
from .records import Algorithm, Cell, Ladder, arithmetic, on_bool


def plan_reducer(type_: Type, name: str) -> Cell:
    if name in ARG_OPERATIONS:
        reason = "One max.u64 on a key made of the value and the index."
        return Cell(
            type_, name, (Algorithm("stand-in", reason, "", (INSTRUCTIONS["u64", "max"],)),)
        )
    if name == EXACT_SUM:
        reason = "One add.u64 on a limb of a fixed-point sum."
        used = (INSTRUCTIONS["u64", "add"], INSTRUCTIONS["u32", "or"])
        return Cell(type_, name, (Algorithm("stand-in", reason, "", used),))

    vector = VECTOR_INSTRUCTIONS.get((type_.part or type_.like, name))
    if type_.size >= 4:
        return Cell(type_, name, _on_cells(type_, name), vector=vector)
    exact = plan_atomic(type_, name).ladder
    words = _on_words(type_, name)
    return Cell(type_, name, words or exact, exact if words else (), vector)


def merge_function(type_: Type, name: str) -> str:
    operation = OPERATIONS[on_bool(name) if type_.kind == "bool" else name]
    return f"{arithmetic(type_)}::{operation.cpp}"


def identity(type_: Type, name: str) -> int:
    """The bits of the operand that changes no value."""
    width = type_.size * 8
    ones, sign = (1 << width) - 1, 1 << (width - 1)
    if type_.kind == "bool":
        return int(on_bool(name) == "and")
    if type_.kind == "integer":
        lowest = sign if type_.signed else 0
        return {"mul": 1, "and": ones, "max": lowest, "min": ones ^ lowest}.get(name, 0)
    if type_.part:
        part = identity(TYPES[type_.part], name)
        return part if (type_.kind, name) == ("complex", "mul") else part << width // 2 | part
    values = {"add": sign, "mul": type_.one, "min": type_.largest, "max": sign | type_.largest}
    return values.get(name, sign - 1)


def _hardware(instruction: Instruction, reason: str) -> Algorithm:
    call = f"detail::hardware<detail::{instruction.name}>(cell, operand, how)"
    return Algorithm("stand-in", reason, call, (instruction,))


def _on_words(type_: Type, name: str) -> Ladder:
    """For elements under 4 bytes. `operand` is a word whose other fields hold the identity.
    Empty where the exact algorithm is as good."""
    base = on_bool(name) if type_.kind == "bool" else name
    merge = merge_function(type_, name)
    bits = f"detail::u{type_.size * 8}"
    if base in ("and", "or", "xor"):
        instruction = INSTRUCTIONS["u32", base]
        return (_hardware(instruction, f"One {instruction.ptx} on the padded word."),)
    if (type_.kind, name) == ("integer", "add"):
        add = INSTRUCTIONS["u32", "add"]
        reason = "One add.u32 on the word, and another to take back a carry between its fields."
        call = f"detail::add_undoing_carries<detail::{add.name}, {bits}>(cell, operand)"
        return (Algorithm("stand-in", reason, call, (add,)),)

    packed = _packed_halves(type_.like, name)
    if OPERATIONS[name].settles:
        reason = "A retry loop on the padded word, which only reads when nothing would change."
        call = f"detail::retry_if_changed<detail::each_field<{merge}>>(cell, operand, how)"
        return (*packed, Algorithm("loop", reason, call)) if type_.size == 2 else ()
    # Merging even the identity would saturate an infinity, so padding can't be used.
    if type_.like == "f8e5m2":
        return ()
    return (*packed, _take_and_put(f"detail::each_field<{merge}>", "detail::broadcast(identity())"))


def _packed_halves(half: str, name: str) -> Ladder:
    """The instruction for a word of two halves, if there is one."""
    if instruction := INSTRUCTIONS.get((f"{half}x2", name)):
        return (_hardware(instruction, f"One {instruction.ptx} on the word."),)
    if instruction := INSTRUCTIONS.get((f"{half}x2", f"f{name}")):
        reason = (
            f"One {instruction.ptx} on the word, and an or.b32 to put back a NaN that it skips."
        )
        restore = INSTRUCTIONS["u32", "or"]
        arguments = f"detail::{half}, detail::{instruction.name}, detail::{restore.name}"
        call = f"detail::keeping_nans<{arguments}>(cell, operand)"
        return (Algorithm("stand-in", reason, call, (instruction, restore)),)
    return ()


def _take_and_put(merge: str, identity_word: str, wide: bool = False) -> Algorithm:
    reason = (
        "No instruction does this. After one compare-and-swap, updaters exchange the value out, "
        "merge it, and put it back."
    )
    call = f"detail::take_and_put<{merge}>(cell, operand, {identity_word})"
    return Algorithm("loop", reason, call, wide=wide, merges_lanes=True)


def _on_cells(type_: Type, name: str) -> Ladder:
    merge = merge_function(type_, name)
    if type_.kind == "float" and OPERATIONS[name].settles:
        return (_by_sign(type_, name),)
    if (type_.kind, name, type_.size) == ("integer", "add", 16):
        add = INSTRUCTIONS["u64", "add"]
        call = f"detail::add_with_carry<detail::{add.name}>(cell, operand)"
        return (Algorithm("stand-in", "An add.u64 for each half, with the carry.", call, (add,)),)
    halved = (type_.kind, name) == ("complex", "add")
    if halved or (type_.size == 16 and name in ("and", "or", "xor")):
        half = INSTRUCTIONS[type_.part or "u64", name]
        call = f"detail::by_halves<detail::{half.name}>(cell, operand)"
        apart = Algorithm("stand-in", f"One {half.ptx} for each half.", call, (half,))
        if vector := VECTOR_INSTRUCTIONS.get((type_.part, name)):
            reason = f"One {vector.ptx.format(2)}, unless a part is below 2^-100."
            arguments = f"detail::{vector.name}, detail::{half.name}"
            call = f"detail::by_vector_or_halves<{arguments}>(cell, operand)"
            return (Algorithm("stand-in", reason, call, (vector, half)), apart)
        return (apart,)

    *best, last = plan_atomic(type_, name).ladder
    if last.method == "loop" and not OPERATIONS[name].settles:
        last = _take_and_put(merge, "identity()", last.wide)
    if type_.kind == "pair" and name in ("min", "max"):
        return (*_packed_halves(type_.part, name), last)
    return (*best, last)


def _by_sign(type_: Type, name: str) -> Algorithm:
    width = type_.size * 8
    towards = name.removeprefix("f")
    signed = INSTRUCTIONS[f"i{width}", towards]
    unsigned = INSTRUCTIONS[f"u{width}", "min" if towards == "max" else "max"]
    nan = {"max": (1 << width - 1) - 1, "min": (1 << width) - 1}.get(name, 0)
    arguments = (
        f"{arithmetic(type_)}, {merge_function(type_, name)}, "
        f"detail::{signed.name}, detail::{unsigned.name}, {nan:#x}"
    )
    reason = (
        f"One {signed.ptx} or {unsigned.ptx} by the operand's sign, unless a read rules it out."
    )
    if not nan:
        reason += " A stored NaN takes one compare-and-swap."
    call = f"detail::by_sign<{arguments}>(cell, operand)"
    return Algorithm("stand-in", reason, call, (signed, unsigned))
