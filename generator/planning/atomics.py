"""Chooses each atomic's algorithm."""

from ..catalog.expressions import Expression
from ..catalog.instructions import INSTRUCTIONS, VECTOR_INSTRUCTIONS, Instruction
from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS, Operation
from ..catalog.types import TYPES, Type
from .atomic_algorithms import (
    AndByMin,
    AwayFromZero,
    Basic,
    BasicLoop,
    ByMagnitudes,
    EachPart,
    EachPartLooping,
    KeepingSubnormals,
    Masked,
    Native,
    OrByMin,
    OverNans,
    Retry,
    WholeVector,
    XorByInc,
)
from .records import Algorithm, Atomic, Function, Ladder, up_to

BITWISE = ("and", "or", "xor")


def plan_atomic(type_: Type, name: str, newest: int, own: Expression | None) -> Atomic:
    if name in BASIC_OPERATIONS:
        return Atomic(type_, Operation(name, (), ""), (_basic(type_, name),))
    if own:
        loop = Retry(Function(type_, own), "The config gives this as C++")
        return Atomic(type_, own, (loop,))

    operation = OPERATIONS[name]
    base = base_operation(type_, operation)
    return Atomic(
        type_,
        operation,
        up_to(exact_ladder(type_, base), newest),
        done_as=base.name if base != operation else "",
        # A bool's only bit is its lowest.
        operand_from="one" if type_.kind == "bool" and operation.via else operation.operand_from,
    )


def base_operation(type_: Type, operation: Operation) -> Operation:
    """The operation that is done in this one's place, or itself."""
    base = OPERATIONS[operation.via or operation.name]
    return OPERATIONS[base.on_bool or base.name] if type_.kind == "bool" else base


def exact_ladder(type_: Type, operation: Operation) -> Ladder:
    if type_.kind == "vector":
        return _vector_ladder(type_, operation)
    name = operation.name
    loop = Retry(Function(type_, operation))
    if instruction := INSTRUCTIONS.get((type_.like, operation.ftz_of or name)):
        guarded = instruction.flushes and not operation.ftz_of
        best = KeepingSubnormals(instruction) if guarded else Native(instruction)
        return (best, loop) if best.global_only else (best,)
    if name in BITWISE and type_.size == 1:
        return (Masked(INSTRUCTIONS["u32", name]),)
    if name in BITWISE and type_.size == 2:
        return (Retry(loop.function, "A masked word could reach past the allocation's end"),)
    return (_logical(type_, name) or _extreme(loop.function) or loop,)


def instructions_by_sign(function: Function) -> tuple[Instruction, Instruction]:
    """What does a float's min or max for a non-negative operand, and for a negative one."""
    greatest = function.operation.name in ("max", "fmax")
    towards, away = ("max", "min") if greatest else ("min", "max")
    width = function.type.width
    return INSTRUCTIONS[f"i{width}", towards], INSTRUCTIONS[f"u{width}", away]


def _extreme(function: Function) -> Algorithm | None:
    type_, name = function.type, function.operation.name
    if type_.kind != "float" or type_.size < 4:
        return None
    if name in ("fmin", "fmax"):
        return OverNans(function, *instructions_by_sign(function))
    growing = INSTRUCTIONS[f"{'i' if name == 'min' else 'u'}{type_.width}", "max"]
    kind = {"min": AwayFromZero, "max": AwayFromZero, "absmax": ByMagnitudes}.get(name)
    return kind(function, growing) if kind else None


def _vector_ladder(type_: Type, operation: Operation) -> Ladder:
    part_ladder = exact_ladder(TYPES[type_.part], operation)
    loops = part_ladder[0].method == "loop"
    by_parts = EachPartLooping(part_ladder) if loops else EachPart(part_ladder)
    whole = VECTOR_INSTRUCTIONS.get((type_.part, operation.ftz_of or operation.name))
    if whole and type_.is_word:
        return (WholeVector(whole, guarded=whole.flushes and not operation.ftz_of), by_parts)
    return (by_parts,)


def _logical(type_: Type, name: str) -> Algorithm | None:
    least = INSTRUCTIONS.get((f"u{type_.width}", "min"))
    inc = INSTRUCTIONS.get((f"u{type_.width}", "inc"))
    if least and name == "logical_and":
        return AndByMin(least)
    if least and name == "logical_or":
        return OrByMin(least)
    if least and inc and name == "logical_xor":
        return XorByInc(inc, least)
    return None


def _basic(type_: Type, name: str) -> Algorithm:
    if name == "fetch_update":
        return BasicLoop("No instruction runs your function")
    if type_.size < 4 and name not in ("load", "store"):
        return BasicLoop("Hardware swaps nothing under 32 bits")
    return Basic()
