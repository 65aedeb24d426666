"""Which read-modify-write instructions are really hardware, as read in SASS for sm_75 to 120."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Needs:
    """The first architecture and CUDA release (1201 is 12.1) that have something."""

    sm: int = 0
    toolkit: int = 0

    @property
    def condition(self) -> str:
        """For `#if`. It never holds on the host."""
        sm = f"CUSMITH_SM >= {self.sm}" if self.sm else "CUSMITH_SM"
        return f"{sm} && CUSMITH_TOOLKIT >= {self.toolkit}" if self.toolkit else sm


ALWAYS = Needs()
VECTORS = Needs(90, 1201)
WIDE_CELLS = Needs(90, 1203)


@dataclass(frozen=True)
class Instruction:
    name: str
    # PTX after the address space. A vector instruction has {} for its length.
    ptx: str
    size: int
    # The C++ function that computes the same, for the host.
    result: str = ""
    # In shared memory, ptxas turns all but the 32-bit integer forms into a loop.
    shared_loops: bool = True
    global_only: bool = False
    flushes: bool = False
    needs: Needs = ALWAYS
    # The operand that changes nothing, for an instruction that can be masked.
    identity: str = ""
    # PTX wants the word as a vector of two 16-bit registers.
    halves: bool = False


def _integer(operation: str, ptx_type: str, function: str = "", identity: str = "") -> Instruction:
    bits = int(ptx_type[1:])
    cpp = {"s32": "int", "s64": "long long"}.get(ptx_type, f"u{bits}")
    return Instruction(
        f"{operation}_{ptx_type}",
        f"{operation}.{ptx_type}",
        bits // 8,
        f"integer<{cpp}>::{function or operation}",
        shared_loops=bits == 64,
        identity=identity if bits == 32 else "",
    )


def _half_add(half: str, needs: Needs) -> Instruction:
    """Shared memory has only ptxas's loop, and 13.0 miscompiles that: if the operand is half of a
    64-bit register, it takes the upper lane from the other half."""
    name = f"{half}x2"
    return Instruction(
        f"add_{name}", f"add.noftz.{name}", 4, f"{name}::add", global_only=True, needs=needs
    )


def _half_extreme(operation: str, half: str) -> Instruction:
    """These skip a NaN and order -0 below +0, so they are fmin and fmax."""
    return Instruction(
        f"f{operation}_{half}x2",
        f"{operation}.noftz.v2.{half}",
        4,
        f"{half}x2::f{operation}",
        global_only=True,
        needs=VECTORS,
        halves=True,
    )


def _by_cell() -> dict[tuple[str, str], Instruction]:
    table = {
        ("u32", "inc"): _integer("inc", "u32"),
        ("u32", "dec"): _integer("dec", "u32"),
        ("f32", "add"): Instruction("add_f32", "add.f32", 4, "f32::add", flushes=True),
        ("f64", "add"): Instruction("add_f64", "add.f64", 8, "f64::add"),
        ("f16x2", "add"): _half_add("f16", ALWAYS),
        ("bf16x2", "add"): _half_add("bf16", Needs(90)),
    }
    for bits in (32, 64):
        for name, letter in ((f"i{bits}", "s"), (f"u{bits}", "u")):
            # A signed add is spelt unsigned: there is no add.s64, and only add.u32 of 1 in shared
            # memory becomes ATOMS.POPC.INC.
            table[name, "add"] = _integer("add", f"u{bits}")
            for extreme in ("min", "max"):
                table[name, extreme] = _integer(extreme, f"{letter}{bits}")
            for bitwise, identity in (("and", "0xFFFFFFFF"), ("or", "0"), ("xor", "0")):
                table[name, bitwise] = _integer(bitwise, f"b{bits}", f"bit_{bitwise}", identity)
    for half in ("f16", "bf16"):
        for extreme in ("min", "max"):
            table[f"{half}x2", f"f{extreme}"] = _half_extreme(extreme, half)
    return table


def _vector(name: str, ptx: str, flushes: bool = False) -> Instruction:
    return Instruction(f"{name}_vector", ptx, 4, global_only=True, flushes=flushes, needs=VECTORS)


# By type and operation.
INSTRUCTIONS = _by_cell()

# By element type and operation: 8 or 16 bytes at once, atomic by element.
VECTOR_INSTRUCTIONS = {
    ("f32", "add"): _vector("add_f32", "add.v{}.f32", flushes=True),
    **{
        (half, operation): _vector(f"{operation}_{half}", f"{ptx}.noftz.v{{}}.{half}x2")
        for half in ("f16", "bf16")
        for operation, ptx in (("add", "add"), ("fmin", "min"), ("fmax", "max"))
    },
}
