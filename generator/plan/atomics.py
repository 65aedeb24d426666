"""Chooses each atomic cell's algorithm. Every one of them is exact and linearizable."""

from dataclasses import replace

from ..catalog.instructions import INSTRUCTIONS, Instruction
from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, Operation
from ..catalog.types import TYPES, Type
from .records import Algorithm, Cell, Ladder, arithmetic, on_bool

_COMBINING = "a retry loop in which contending lanes combine"


def plan_atomic(type_: Type, name: str) -> Cell:
    if name in BASIC_OPERATIONS:
        return Cell(type_, name, (_basic(type_, name),))
    if type_.custom and name in dict(type_.custom.expressions):
        function = f"detail::{type_.name}_operations::compute_{name}"
        reason = f"The config's expression, by {_COMBINING}."
        return Cell(type_, name, (_loop(type_, "retry", function, "operand", reason),))

    operation = OPERATIONS[name]
    base = on_bool(operation.via or name) if type_.kind == "bool" else operation.via or name
    ladder = _ladder(type_, OPERATIONS[base], _operand(type_, operation))
    if base != name:
        ladder = tuple(_standing_in(step, base) for step in ladder)
    return Cell(type_, name, ladder)


def _operand(type_: Type, operation: Operation) -> str:
    if not operation.via:
        return operation.parameter
    if type_.kind not in ("bool", "integer"):
        return operation.operand.format("operand", arithmetic=arithmetic(type_))
    if type_.kind == "bool":
        return _from_built_in(type_, "true")
    operand = _to_built_in(type_, "operand")
    return _from_built_in(type_, operation.operand.format(operand, arithmetic=arithmetic(type_)))


def _to_built_in(type_: Type, value: str) -> str:
    return f"detail::same_bits<{TYPES[type_.like].cpp}>({value})" if type_.custom else value


def _from_built_in(type_: Type, value: str) -> str:
    if not type_.custom:
        return value
    return f"detail::same_bits<{type_.cpp}, {TYPES[type_.like].cpp}>({value})"


def _standing_in(step: Algorithm, base: str) -> Algorithm:
    reason = f"Done as `{base}`. {step.reason}"
    return replace(step, reason=reason, method="loop" if step.method == "loop" else "stand-in")


def _ladder(type_: Type, operation: Operation, operand: str) -> Ladder:
    name = operation.name
    if instruction := INSTRUCTIONS.get((type_.like, name)):
        best = _hardware(instruction, operand)
        return (best, _retry(type_, operation, operand)) if best.global_only else (best,)
    if type_.size == 1 and name in ("and", "or", "xor"):
        instruction = INSTRUCTIONS["u32", name]
        reason = (
            f"One {instruction.ptx} on the enclosing word, padded so that its other bytes stay."
        )
        call = f"detail::masked<detail::{instruction.name}>(cell, {operand}, how)"
        return (Algorithm("stand-in", reason, call, (instruction,)),)
    logical = type_.size in (4, 8) and name.startswith("logical_")
    stand_in = _logical(type_, name, operand) if logical else None
    return (stand_in or _retry(type_, operation, operand),)


def _hardware(instruction: Instruction, operand: str) -> Algorithm:
    function, reason = "hardware", f"One hardware instruction, {instruction.ptx}."
    if instruction.flushes:
        function = "add_keeping_subnormals"
        reason += " It flushes subnormals, so an operand below 2^-100 takes a compare-and-swap."
    call = f"detail::{function}<detail::{instruction.name}>(cell, {operand}, how)"
    return Algorithm("hardware", reason, call, (instruction,))


def _logical(type_: Type, name: str, operand: str) -> Algorithm | None:
    """An unsigned min with 1 turns the cell into its truth value, and inc up to 1 negates that."""
    one = _from_built_in(type_, "1")
    least = INSTRUCTIONS[f"u{type_.size * 8}", "min"]
    truth = _hardware(least, one).call
    test = f"{_to_built_in(type_, operand)} != 0"
    if name == "logical_and":
        value = _from_built_in(type_, f"{arithmetic(type_)}::truth({_to_built_in(type_, operand)})")
        reason = f"One {least.ptx} with the operand's truth value."
        return Algorithm("stand-in", reason, _hardware(least, value).call, (least,))
    if name == "logical_or":
        reason = f"An exchange with 1 for a true operand, else a {least.ptx} with 1."
        call = f"{test} ? detail::exchange(cell, {one}, how) : {truth}"
        return Algorithm("stand-in", reason, call, (least,))
    if inc := INSTRUCTIONS.get((f"u{type_.size * 8}", "inc")):
        negation = _hardware(inc, one).call
        if operand == one:
            return Algorithm("stand-in", f"One {inc.ptx} with the limit 1.", negation, (inc,))
        reason = f"An {inc.ptx} with the limit 1 for a true operand, else a {least.ptx} with 1."
        return Algorithm("stand-in", reason, f"{test} ? {negation} : {truth}", (inc, least))
    return None


def _retry(type_: Type, operation: Operation, operand: str) -> Algorithm:
    why = "No instruction does this"
    if type_.size == 2 and operation.name in ("and", "or", "xor"):
        why = "A masked word could reach past the allocation's end"
    reason = f"{why}, so it is {_COMBINING}."
    loop = "retry"
    if operation.settles:
        loop = "retry_if_changed"
        reason += " It only reads when nothing would change."
    return _loop(type_, loop, f"{arithmetic(type_)}::{operation.cpp}", operand, reason)


def _loop(type_: Type, loop: str, function: str, operand: str, reason: str) -> Algorithm:
    call = f"detail::{loop}<{function}>(cell, {operand}, how)"
    return Algorithm("loop", reason, call, wide=type_.size == 16)


def _basic(type_: Type, name: str) -> Algorithm:
    """The header prints these calls itself, as they are the same for every type."""
    wide = type_.size == 16
    if name == "fetch_update":
        return Algorithm("loop", f"Your function, by {_COMBINING}.", "", wide=wide)
    if type_.size < 4 and name not in ("load", "store"):
        reason = (
            "Hardware swaps nothing under 32 bits, so it is a retry loop on the enclosing word."
        )
        return Algorithm("loop", reason, "")
    return Algorithm("hardware", "One hardware instruction.", "", wide=wide)
