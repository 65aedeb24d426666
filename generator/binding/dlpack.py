"""Reads an array's description through DLPack."""

import ctypes
from typing import Any, NamedTuple

_ON_A_GPU = (2, 13)  # CUDA's own memory, and managed memory
_DEFAULT_STREAM = 1
_DTYPES = {0: "int{}", 1: "uint{}", 2: "float{}", 4: "bfloat{}", 5: "complex{}", 6: "bool"}
_DTYPES |= {10: "float8_e4m3fn", 12: "float8_e5m2"}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("offset", ctypes.c_uint64),
    )


_open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Exported(NamedTuple):
    address: int
    shape: tuple[int, ...]
    dtype: str
    item_bytes: int
    device: int
    is_contiguous: bool


def require_gpu(array: Any, name: str) -> None:
    if not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"`{name}` must be an array with DLPack, not {type(array).__name__}")
    if array.__dlpack_device__()[0] not in _ON_A_GPU:
        raise ValueError(f"`{name}` must be on a CUDA device")


def exchange_of(array: Any) -> int:
    """The address of its framework's table of C functions."""
    return int(_open_capsule(array.__dlpack_c_exchange_api__, b"dlpack_exchange_api"))


def export(array: Any) -> Exported:
    """The default stream then waits for whatever is still writing the array."""
    capsule = array.__dlpack__(stream=_DEFAULT_STREAM)
    tensor = _Tensor.from_address(_open_capsule(capsule, b"dltensor"))
    shape = tuple(tensor.shape[: tensor.rank])
    dtype = _DTYPES.get(tensor.code, f"DLPack's type {tensor.code}").format(tensor.bits)
    dense, is_contiguous = 1, True
    for axis in reversed(range(tensor.rank if tensor.strides and all(shape) else 0)):
        is_contiguous &= shape[axis] == 1 or tensor.strides[axis] == dense
        dense *= shape[axis]
    return Exported(
        (tensor.data or 0) + tensor.offset, shape,
        dtype if tensor.lanes == 1 else f"{tensor.lanes} lanes of {dtype}",
        tensor.bits * tensor.lanes // 8, tensor.device, is_contiguous,
    )  # fmt: skip
