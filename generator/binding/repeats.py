"""A short way for PyTorch's plain calls, which would otherwise take twice as long as `index_add_`.

It takes a call only if one with the same dtypes, devices and operation has passed all the checks.
"""

from math import prod
from typing import Any

from .frameworks import Framework
from .library import Library

_LIBRARIES: dict[tuple[object, ...], Library] = {}


def remember(out: Any, index: Any, values: Any, operation: str, library: Library) -> None:
    """A complex tensor may be lazily conjugated, and a narrow index must be widened."""
    if not out.is_complex() and index.is_signed() and index.itemsize >= 4:
        _LIBRARIES[_kind(out, index, values, operation)] = library


def repeat(
    framework: Framework, out: Any, index: Any, values: Any, operation: str, initial: int,
    skips: bool,
) -> bool:  # fmt: skip
    """False, with nothing done, for any call that needs a copy or an error."""
    library = _LIBRARIES.get(_kind(out, index, values, operation))
    if library is None or not (out.ndim and values.ndim) or out.is_neg() or values.is_neg():
        return False
    cells, *row = out.shape
    count, *their_row = values.shape
    if row != their_row or index.shape != (count,):
        return False
    if not (out.is_contiguous() and index.is_contiguous() and values.is_contiguous()):
        return False
    library.run(
        framework, out.data_ptr(), index.data_ptr(), values.data_ptr(), cells, count, prod(row),
        initial, skips,
    )  # fmt: skip
    return True


def _kind(out: Any, index: Any, values: Any, operation: str) -> tuple[object, ...]:
    return (
        operation, out.dtype, index.dtype, values.dtype,
        out.get_device(), index.get_device(), values.get_device(),
    )  # fmt: skip
