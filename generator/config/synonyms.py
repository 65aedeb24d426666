"""The many ways in which people write a type, an operation, an architecture or a number."""

import re
from collections.abc import Iterable

from ..catalog.architectures import ORDERS, SCOPES, SHARED_KIB
from ..catalog.operations import BASIC_OPERATIONS, OPERATIONS
from ..catalog.reducers import CELL_OPERATIONS
from ..catalog.scatter import SCATTER_ONLY
from ..catalog.types import TYPES

_TYPE_SYNONYMS = {
    "bool": "boolean",
    "i8": "char schar",
    "u8": "uchar byte",
    "u16": "ushort",
    "u32": "uint",
    "i64": "longlong ptrdiff",
    "u64": "ulong ulonglong size",
    "f8e4m3": "e4m3 fp8e4m3 float8e4m3 float8e4m3fn",
    "f8e5m2": "e5m2 fp8e5m2 float8e5m2",
    "f16": "half fp16 float16",
    "bf16": "bfloat16",
    "f32": "float fp32 float32 single",
    "f64": "double fp64 float64",
    "f16x2": "half2 fp16x2 float16x2",
    "bf16x2": "bfloat162 bfloat16x2",
    "f32x3": "float3 fp32x3 float32x3",
    "f32x4": "float4 fp32x4 float32x4",
    "pointer": "ptr void* t*",
    "c64": "complex64 cufloatcomplex cucomplex cfloat",
    "c128": "complex128 cudoublecomplex cdouble",
}
_TYPES = {name: name for name in TYPES} | {
    other: name for name, others in _TYPE_SYNONYMS.items() for other in others.split()
}
# Python's own types are as wide as NumPy and PyTorch take them to be.
_PYTHON_TYPES = {
    "builtins.bool": "bool",
    "builtins.int": "i64",
    "builtins.float": "f64",
    "builtins.complex": "c128",
}
_TYPE_PREFIX = r"^(::)?((cuda::)?std::|(torch|np|numpy|cp|cupy|jnp|jax[\w.]*|ml_dtypes)\.)"
# No synonyms, since these multiply as complex numbers, which a user of vectors wouldn't expect.
TYPE_HINTS = {"float2": "c64", "f32x2": "c64", "double2": "c128", "f64x2": "c128"}
_C_INTEGER_BITS = {"": 32, "char": 8, "short": 16, "long": 64, "long long": 64, "__int128": 128}

_OPERATION_SYNONYMS = {
    "add": "sum plus",
    "sub": "subtract",
    "mul": "multiply prod product",
    "add_sat": "saturatingadd",
    "min": "minimum amin",
    "max": "maximum amax",
    "mean": "average avg",
    "inc": "increment",
    "dec": "decrement",
    "exchange": "exch swap",
    "compare_and_swap": "cas",
    "fetch_update": "update",
}
ALL_OPERATIONS = (*OPERATIONS, *BASIC_OPERATIONS, *CELL_OPERATIONS, *SCATTER_ONLY)
_OPERATIONS = {name.replace("_", ""): name for name in (*ALL_OPERATIONS, "all")} | {
    other: name for name, others in _OPERATION_SYNONYMS.items() for other in others.split()
}


def _squeezed(text: str) -> str:
    """Lower case, without the separators and without any namespace or module before it."""
    return re.sub(r"[\s_-]", "", re.split(r"::|\.", text.lower())[-1])


def type_name(text: str) -> str | None:
    if text in _PYTHON_TYPES:
        return _PYTHON_TYPES[text]
    text = re.sub(_TYPE_PREFIX, "", text.strip().lower())
    words = text.split()
    size = " ".join(word for word in words if word not in ("signed", "unsigned", "int"))
    if words and size in _C_INTEGER_BITS:
        return f"{'u' if 'unsigned' in words else 'i'}{_C_INTEGER_BITS[size]}"
    name = re.sub(r"^_*(nv_)?|_t$|[\s_-]", "", text)
    # Not int4 or uint2: those are CUDA's vectors to some, and packed integers to others.
    if sized := re.fullmatch(r"(u?)(?:int|s)(8|16|32|64|128)", name):
        return f"{sized[1] or 'i'}{sized[2]}"
    return _TYPES.get(name)


def operation_name(text: str) -> str | None:
    name = re.sub(r"^(atomic)?(fetch)?(bitwise|bit)?", "", _squeezed(text))
    return _OPERATIONS.get(name)


def operation_among(text: str, names: Iterable[str]) -> str | None:
    """One of `names`, which may be the config's own, or else a built-in one."""
    written = text.lower().removeprefix("fetch_")
    return next((name for name in names if name.lower() == written), operation_name(text))


def order_name(text: str) -> str | None:
    name = _squeezed(text).removeprefix("memoryorder")
    return next((order for order in ORDERS if order.replace("_", "") == name), None)


def scope_name(text: str) -> str | None:
    name = _squeezed(text).removeprefix("threadscope")
    name = {"cta": "block", "gpu": "device", "sys": "system"}.get(name, name)
    return name if name in SCOPES else None


def architecture(text: str) -> int | None:
    pattern = r"(?:(?:sm|compute)[_ -]?)?([0-9]{1,2})\.?([0-9])[af]?(?:-real|-virtual|\+ptx)?"
    match = re.fullmatch(pattern, text.strip().lower())
    number = int(match[1] + match[2]) if match else 0
    return number if number in SHARED_KIB else None


def number(text: str) -> int | None:
    """Decimal even with a leading zero, or hexadecimal."""
    text = text.strip().lower().replace("_", "")
    if re.fullmatch(r"0x[0-9a-f]{1,16}", text):
        return int(text, 16)
    return int(text) if re.fullmatch(r"\+?[0-9]{1,20}", text) else None
