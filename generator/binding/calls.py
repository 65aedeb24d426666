"""`cusmith.scatter`: checks a call's arguments, and picks its library."""

import ctypes
import sys
from math import prod
from numbers import Integral, Real
from typing import Any

from ..api import ConfigLike
from ..config.source import Source, source_of
from . import repeats
from .frameworks import INDEX_TYPES, Array, Framework, framework_of, read_integers
from .library import INITIALS, Library, scatter_library
from .plans import Plan
from .variants import Variant, find_variant, type_of


def scatter(
    out: Any, index: Any, values: Any, operation: str = "add", *, gather: Any = None,
    weight: Any = None, initial: str = "included", skip_out_of_range: bool = False,
    config: ConfigLike | None = None, type: str | None = None,
) -> None:  # fmt: skip
    """Does `out[index[i]] op= weight[i] * values[gather[i]]` in place, on the current stream.

    Rows are the trailing axes. `index` may be a Plan, and `values` a number. `initial` is
    "included", "replaced" or "ignored". `config` has your own types and operations, and `type`
    names one of those where the arrays fit several.
    """
    framework = framework_of(out.__class__)
    framework.begin_call(out, values, weight)
    source = None if config is None else source_of(config)
    apply(
        framework, out, index, values, operation, gather, weight, initial, skip_out_of_range,
        source, type,
    )  # fmt: skip


def apply(
    framework: Framework, out: Any, index: Any, values: Any, operation: str, gather: Any,
    weight: Any, initial: str, skips: bool, source: Source | None, type_: str | None,
) -> None:  # fmt: skip
    if initial not in INITIALS:
        raise ValueError(f"`initial` is one of {', '.join(map(repr, INITIALS))}, not {initial!r}")
    old_values, skips = INITIALS[initial], bool(skips)
    is_plain = (
        gather is weight is source is None
        and not type_
        and index.__class__ is values.__class__ is out.__class__ is framework.repeatable
    )
    if is_plain and repeats.repeat(out, index, values, operation, old_values, skips):
        return
    table = written, _, shape, dtype, item_bytes, _ = framework.read(out, "out")
    if not shape:
        raise ValueError("`out` must have an axis for its rows")
    variant = find_variant(source, dtype, item_bytes, shape, operation, type_)
    library = _launch(framework, variant, table, index, values, gather, weight, old_values, skips)
    if written is not out:
        framework.write_back(out, written)
    if is_plain:
        repeats.remember(out, index, values, operation, library)


def _launch(
    framework: Framework, variant: Variant, table: Array, index: Any, values: Any, gather: Any,
    weight: Any, initial: int, skips: bool,
) -> Library:  # fmt: skip
    """The names that start with an underscore keep copies alive until the call is on the stream."""
    _, out_address, shape, dtype, item_bytes, device = table
    cells, row = shape[0], shape[1:]

    if isinstance(index, Plan):
        if index.cells != cells:
            raise ValueError(f"the plan is for {index.cells} rows, but `out` has {cells}")
        grouping, index_address = "plan", ctypes.addressof(index.handle)
        updates, index_device = index.shape, index.device
    else:
        _index, index_address, updates, index_dtype, _, index_device = read_integers(
            framework, index, "index"
        )
        grouping = INDEX_TYPES[index_dtype]
    if index_device != device:
        raise _elsewhere("index", index_device, device)

    is_constant = values.__class__ is not table[0].__class__ and isinstance(values, Real)
    if is_constant:
        if gather is not None or weight is not None:
            raise TypeError("`gather` and `weight` need an array of values, not a number")
        _constant = constant(variant, values)
        values_address, value_rows = ctypes.addressof(_constant), 0
    else:
        _values, values_address, found, values_dtype, _, values_device = framework.read(
            values, "values"
        )
        if values_dtype != dtype:
            raise TypeError(f"`values` has {values_dtype}, but `out` has {dtype}")
        if values_device != device:
            raise _elsewhere("values", values_device, device)
        value_rows = found[0] if found else 0
        wanted = (*updates, *row) if gather is None else (value_rows, *row)
        if found != wanted:
            raise ValueError(f"`values` must have the shape {wanted}, not {tuple(found)}")

    gather_type, gather_address, weight_type, weight_address = "", 0, "", 0
    if gather is not None:
        if isinstance(gather, Plan):
            if gather.cells != value_rows:
                raise ValueError(f"`gather` is for {gather.cells} rows, not {value_rows}")
            if not hasattr(gather.index, "reshape"):
                raise TypeError("a plan that stands for `gather` must be of PyTorch or CuPy")
            gather = gather.index.reshape(gather.shape)
        # One type for both halves the number of libraries.
        read = read_integers(framework, gather, "gather", widens=grouping == "i64")
        _gather, gather_address, gather_dtype = _for_each_update(read, "gather", updates, device)
        gather_type = INDEX_TYPES[gather_dtype]
        if grouping not in ("plan", gather_type):
            _index, index_address, *_ = read_integers(framework, index, "index", widens=True)
            grouping = gather_type
    if weight is not None:
        read = framework.read(weight, "weight")
        _weight, weight_address, weight_dtype = _for_each_update(read, "weight", updates, device)
        weight_type = type_of(weight_dtype) or weight_dtype
        if weight_type not in variant.weight_types:
            allowed = " or ".join(variant.weight_types) or "no"
            raise TypeError(f"{variant.type} takes {allowed} weights, but these are {weight_type}")

    library = scatter_library(variant, (grouping, is_constant, gather_type, weight_type), device)
    library.run(
        framework, out_address, index_address, values_address, cells, prod(updates),
        prod(row) * item_bytes // variant.size, initial, skips, gather_address,
        value_rows, weight_address,
    )  # fmt: skip
    return library


def constant(variant: Variant, number: Any) -> Any:
    """In the host's memory, as the library takes it."""
    if not variant.takes_constants:
        raise TypeError(f"a scatter of {variant.type} needs an array of values, not a number")
    if variant.kind == "float":
        return ctypes.c_double(number)
    if not isinstance(number, Integral):
        raise TypeError(f"a table of {variant.type} takes an integer, not {number!r}")
    bits, signed = 1 if variant.kind == "bool" else 8 * variant.size, variant.type[0] == "i"
    if not -(signed << bits - 1) <= int(number) < 1 << bits - signed:
        raise OverflowError(f"{variant.type} can't hold {number}")
    data = int(number).to_bytes(variant.size, sys.byteorder, signed=signed)
    return ctypes.create_string_buffer(data)


def _for_each_update(
    array: Array, name: str, updates: tuple[int, ...], device: int
) -> tuple[Any, int, str]:
    owner, address, shape, dtype, _, its_device = array
    if shape != updates:
        raise ValueError(f"`{name}` must have the shape {tuple(updates)}, not {tuple(shape)}")
    if its_device != device:
        raise _elsewhere(name, its_device, device)
    return owner, address, dtype


def _elsewhere(name: str, device: int, wanted: int) -> ValueError:
    return ValueError(f"`{name}` is on device {device}, but `out` is on device {wanted}")
