"""A short way for PyTorch's plain calls, whose checks in Python would take as long as the launch.

It takes a call only if one with the same operation, dtypes and device has passed all the checks.
templates/runtime/interface/repeats.hpp sees to the shapes.
"""

import ctypes
import struct
from collections.abc import Callable
from typing import Any

from .dlpack import exchange_of
from .frameworks import framework_of
from .library import Library

_OBJECTS = struct.Struct("8Q").pack
_NOT_PLAIN = 1
# It keeps Python's lock, and raises what the framework's functions have raised.
_Repeat = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
_KNOWN: dict[tuple[object, ...], tuple[Callable[[bytes], int], int, Library]] = {}


def remember(out: Any, index: Any, values: Any, operation: str, library: Library) -> None:
    """A complex tensor may be lazily conjugated, and a narrow index must be widened."""
    kind = operation, out.dtype, index.dtype, values.dtype, out.get_device()
    if kind not in _KNOWN and not out.is_complex() and index.is_signed() and index.itemsize >= 4:
        _KNOWN[kind] = _Repeat(("cusmith_repeat", library.functions)), exchange_of(out), library


def repeat(out: Any, index: Any, values: Any, operation: str, initial: int, skips: bool) -> bool:
    """False, with nothing done, for a call that needs a copy or a message."""
    known = _KNOWN.get((operation, out.dtype, index.dtype, values.dtype, out.get_device()))
    if known is None or out.is_neg() or values.is_neg():
        return False
    function, exchange, library = known
    arrays = id(out), id(index), id(values)
    result = function(_OBJECTS(exchange, *arrays, initial, skips, 0, 0))
    if result > _NOT_PLAIN:
        _scratch, address = framework_of(out.__class__).scratch(result, out.get_device())
        result = function(_OBJECTS(exchange, *arrays, initial, skips, address, result))
    if result < 0:
        raise library.error(result)
    return result == 0
