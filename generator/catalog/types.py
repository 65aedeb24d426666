"""The types that a config can name."""

from dataclasses import dataclass, replace
from typing import Literal

# A pair is two halves in one word, and a vector is several floats; both work lane by lane.
Kind = Literal[
    "bool", "integer", "float", "pair", "vector", "complex", "pointer", "packed", "custom",
    "aggregate",
]  # fmt: skip
# Of a custom type or an aggregate.
LARGEST_SIZE = 256


@dataclass(frozen=True)
class Custom:
    """What the config adds for a user's own type."""

    header: str

    @property
    def held_types(self) -> tuple["Type", ...]:
        """Those of its fields, where cusmith knows them."""
        return ()


@dataclass(frozen=True)
class Type:
    name: str
    kind: Kind
    size: int
    align: int
    # `char` and `long` each spell one of two types, by the platform.
    spellings: tuple[str, ...]
    # The built-in whose arithmetic it has: its own name, the one under `like`, or none.
    like: str = ""
    signed: bool = False
    header: str = ""
    # The toolkit's other name for it.
    alias: str = ""
    # A float's bits for 1, and for its largest value that is no NaN.
    one: int = 0
    largest: int = 0
    # Its arithmetic turns an infinity into the largest finite value.
    clamps_infinity: bool = False
    # What a pair, vector or complex number is made of, and how many there are.
    part: str = ""
    parts: int = 1
    bits: int = 0
    custom: Custom | None = None

    @property
    def cpp(self) -> str:
        return self.spellings[0]

    @property
    def width(self) -> int:
        return self.size * 8

    @property
    def needs_int128(self) -> bool:
        return any((each.kind, each.size) == ("integer", 16) for each in self.with_held_types)

    @property
    def with_held_types(self) -> tuple["Type", ...]:
        return (self, *(self.custom.held_types if self.custom else ()))

    @property
    def is_word(self) -> bool:
        """Whether it has the size of a word, which hardware can load and swap as a whole."""
        return self.size in (1, 2, 4, 8, 16) and self.kind != "aggregate"

    @property
    def is_cell(self) -> bool:
        """Whether an atomic can hold it whole."""
        return self.is_word and self.align == self.size

    @property
    def cell_align(self) -> int:
        """The alignment that its atomics need."""
        if self.is_word:
            return self.size
        return self.size // self.parts if self.part else self.align


def _integer(name: str, *spellings: str) -> Type:
    size = int(name[1:]) // 8
    return Type(name, "integer", size, size, spellings, name, signed=name[0] == "i")


def _float(name: str, size: int, cpp: str, header: str, one: int, largest: int) -> Type:
    return Type(name, "float", size, size, (cpp,), name, header=header, one=one, largest=largest)


def _two(name: str, kind: Kind, size: int, cpp: str, header: str, part: str) -> Type:
    return Type(name, kind, size, size, (cpp,), name, header=header, part=part, parts=2)


def _vector(parts: int, cpp: str, align: int) -> Type:
    name = f"f32x{parts}"
    header = "vector_types.h"
    return Type(
        name, "vector", 4 * parts, align, (cpp,), name, header=header, part="f32", parts=parts
    )


def _packed(name: str) -> Type:
    return Type(name, "packed", 1, 1, (name,), signed=name[0] == "i", bits=int(name[1:]))


TYPES = {
    type_.name: type_
    for type_ in (
        Type("bool", "bool", 1, 1, ("bool",), "bool"),
        _integer("i8", "signed char", "char"),
        _integer("u8", "unsigned char", "char"),
        _integer("i16", "short"),
        _integer("u16", "unsigned short"),
        _integer("i32", "int", "long"),
        _integer("u32", "unsigned int", "unsigned long"),
        _integer("i64", "long long", "long"),
        _integer("u64", "unsigned long long", "unsigned long"),
        _integer("i128", "__int128_t"),
        _integer("u128", "__uint128_t"),
        _float("f8e4m3", 1, "__nv_fp8_e4m3", "cuda_fp8.h", 0x38, 0x7E),
        replace(
            _float("f8e5m2", 1, "__nv_fp8_e5m2", "cuda_fp8.h", 0x3C, 0x7C), clamps_infinity=True
        ),
        _float("f16", 2, "__half", "cuda_fp16.h", 0x3C00, 0x7C00),
        _float("bf16", 2, "__nv_bfloat16", "cuda_bf16.h", 0x3F80, 0x7F80),
        _float("f32", 4, "float", "", 0x3F800000, 0x7F800000),
        _float("f64", 8, "double", "", 0x3FF << 52, 0x7FF << 52),
        _two("f16x2", "pair", 4, "__half2", "cuda_fp16.h", "f16"),
        _two("bf16x2", "pair", 4, "__nv_bfloat162", "cuda_bf16.h", "bf16"),
        _vector(3, "float3", align=4),
        _vector(4, "float4", align=16),
        replace(
            _two("c64", "complex", 8, "float2", "vector_types.h", "f32"), alias="cuFloatComplex"
        ),
        replace(
            _two("c128", "complex", 16, "double2", "vector_types.h", "f64"), alias="cuDoubleComplex"
        ),
        # It stands for every `T*`.
        Type("pointer", "pointer", 8, 8, ("void*",), "u64"),
        *map(_packed, ("u1", "u2", "i4", "u4")),
    )
}
