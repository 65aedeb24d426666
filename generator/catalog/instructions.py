"""Which read-modify-write instructions are really hardware, as read in SASS for sm_75 to 120."""

from dataclasses import dataclass

from .architectures import BF16_ATOMICS, VECTOR_ATOMICS, Feature
from .types import TYPES, Type


@dataclass(frozen=True)
class Instruction:
    name: str
    # PTX after the address space. A vector instruction has {} for its length.
    ptx: str
    # What it does, and to which type: that of each element, for a vector instruction.
    operation: str
    type: Type
    # In shared memory, ptxas turns all but the 32-bit integer forms into a loop.
    shared_loops: bool = True
    # In another block's shared memory, ptxas makes it a plain load and store, so there the headers
    # use a compare-and-swap loop.
    loses_remote_updates: bool = False
    global_only: bool = False
    flushes: bool = False
    needs: Feature | None = None
    # It takes 8 or 16 bytes at once, and is atomic element by element.
    vector: bool = False
    # PTX wants the word as a vector of two 16-bit registers.
    halves: bool = False

    @property
    def shown(self) -> str:
        return self.ptx.format(2)


def _integer(operation: str, letter: str, bits: int) -> Instruction:
    """`letter` is PTX's: s for signed, u for unsigned, b for bits."""
    return Instruction(
        f"{operation}_{letter}{bits}",
        f"{operation}.{letter}{bits}",
        operation,
        TYPES[f"{'i' if letter == 's' else 'u'}{bits}"],
        shared_loops=bits == 64,
        loses_remote_updates=bits == 64 and operation != "add",
    )


def _half_add(pair: str, needs: Feature | None) -> Instruction:
    """Shared memory has only ptxas's loop, and 13.0 miscompiles that: if the operand is half of a
    64-bit register, it takes the upper lane from the other half."""
    return Instruction(
        f"add_{pair}", f"add.noftz.{pair}", "add", TYPES[pair], global_only=True, needs=needs
    )


def _half_extreme(extreme: str, half: str) -> Instruction:
    """These skip a NaN and order -0 below +0, so they are fmin and fmax."""
    return Instruction(
        f"f{extreme}_{half}x2",
        f"{extreme}.noftz.v2.{half}",
        f"f{extreme}",
        TYPES[f"{half}x2"],
        global_only=True,
        needs=VECTOR_ATOMICS,
        halves=True,
    )


def _by_variant() -> dict[tuple[str, str], Instruction]:
    table = {
        ("u32", "inc"): _integer("inc", "u", 32),
        ("u32", "dec"): _integer("dec", "u", 32),
        ("f32", "add"): Instruction("add_f32", "add.f32", "add", TYPES["f32"], flushes=True),
        ("f64", "add"): Instruction("add_f64", "add.f64", "add", TYPES["f64"]),
        ("f16x2", "add"): _half_add("f16x2", None),
        ("bf16x2", "add"): _half_add("bf16x2", BF16_ATOMICS),
    }
    for bits in (32, 64):
        for name, letter in ((f"i{bits}", "s"), (f"u{bits}", "u")):
            # A signed add is spelt unsigned: there is no add.s64, and only add.u32 of 1 in shared
            # memory becomes ATOMS.POPC.INC.
            table[name, "add"] = _integer("add", "u", bits)
            for extreme in ("min", "max"):
                table[name, extreme] = _integer(extreme, letter, bits)
            for bitwise in ("and", "or", "xor"):
                table[name, bitwise] = _integer(bitwise, "b", bits)
    for half in ("f16", "bf16"):
        for extreme in ("min", "max"):
            table[f"{half}x2", f"f{extreme}"] = _half_extreme(extreme, half)
    return table


def _vector(operation: str, element: str, ptx: str) -> Instruction:
    return Instruction(
        f"{operation}_{element}_vector",
        ptx,
        operation,
        TYPES[element],
        global_only=True,
        flushes=element == "f32",
        needs=VECTOR_ATOMICS,
        vector=True,
    )


# By type and operation.
INSTRUCTIONS = _by_variant()

# By element type and operation.
VECTOR_INSTRUCTIONS = {
    ("f32", "add"): _vector("add", "f32", "add.v{}.f32"),
    **{
        (half, operation): _vector(operation, half, f"{ptx}.noftz.v{{}}.{half}x2")
        for half in ("f16", "bf16")
        for operation, ptx in (("add", "add"), ("fmin", "min"), ("fmax", "max"))
    },
}
