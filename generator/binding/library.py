"""Loads the libraries, and calls their C interface: templates/runtime/interface/call.hpp."""

import ctypes
import struct
from functools import cache
from pathlib import Path

from .builds import plan_path, scatter_path
from .compiler import architecture_of
from .frameworks import Framework
from .variants import Form, Variant

INITIALS = {"included": 0, "replaced": 1, "ignored": 2}
_CALL = struct.Struct("11Qq4Q").pack
_INVALID_VALUE = 1


class PlanHandle(ctypes.Structure):
    _fields_ = (
        ("memory", ctypes.c_uint64),
        ("bytes", ctypes.c_uint64),
        ("rows", ctypes.c_uint64),
        ("report", ctypes.c_uint64 * 3),
    )


# A `cusmith_strided_index`: its address, rows, length, inner, three strides, and whether it wraps.
StridedIndex = ctypes.c_int64 * 8


class Library:
    def __init__(self, path: Path, device: int) -> None:
        self.functions = ctypes.CDLL(str(path))
        self.functions.cusmith_describe.restype = ctypes.c_char_p
        self._run = self.functions.cusmith_run
        self._run.restype = ctypes.c_int64
        self._device = device

    def run(
        self, framework: Framework, out: int, index: int, values: int, cells: int, count: int,
        width: int, initial: int = 0, skips: bool = False, gather: int = 0, value_rows: int = 0,
        weights: int = 0,
    ) -> None:  # fmt: skip
        """Arrays go by their addresses. The stream and any scratch are the framework's."""
        device = self._device
        call = _CALL(
            out, index, values, cells, count, width, initial, skips, gather, value_rows, weights,
            device, framework.stream(device), framework.stands_alone, 0, 0,
        )  # fmt: skip
        result = self._run(call)
        if result > 0:
            # The framework may reuse this as soon as it is dropped, but only later on the stream.
            _scratch, address = framework.scratch(result, device)
            result = self._run(call[:-16] + struct.pack("2Q", address, result))
        if result != 0:
            raise self.error(result)

    def error(self, result: int) -> Exception:
        if result == -_INVALID_VALUE:
            return ValueError("`out` overlaps an input, or an array is misaligned or too large")
        reason = self.functions.cusmith_describe(ctypes.c_int64(result)).decode()
        return RuntimeError(f"cusmith: CUDA error: {reason}")


@cache
def scatter_library(variant: Variant, form: tuple[str, bool, str, str], device: int) -> Library:
    """`form` has a Form's fields. A plain tuple is quicker to make."""
    return Library(scatter_path(variant, Form(*form), architecture_of(device)), device)


@cache
def plan_library(integer: str, sorts: bool, device: int) -> Library:
    library = Library(plan_path(integer, sorts, architecture_of(device)), device)
    functions, size = library.functions, ctypes.c_size_t
    functions.cusmith_plan_bytes.argtypes = [size, size, ctypes.c_bool]
    functions.cusmith_plan_bytes.restype = size
    functions.cusmith_allocate.argtypes = [size, ctypes.c_int]
    functions.cusmith_allocate.restype = ctypes.c_void_p
    functions.cusmith_free.argtypes = [ctypes.c_void_p]
    return library
