"""Reads the arguments of PyTorch's operators as a Reduction. Those with one form also run it.

Each function gives None for a call that is PyTorch's to do: one that it would refuse, that cusmith
can't do, or that it does faster. So every error is PyTorch's own.
"""

from math import prod
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..binding.frameworks import is_broadcast
from . import policy
from .kernel import INDEX_DTYPES, unfilled
from .reduction import MOST_STRIDED, Reduction

_FLOATS = {torch.float16, torch.bfloat16, torch.float32, torch.float64}
_INTEGERS = {torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64}
_SUMMED = {*_FLOATS, *_INTEGERS, torch.bool, torch.complex64, torch.complex128}
_OPERATIONS = {"sum": "add", "prod": "mul", "mean": "mean", "amax": "max", "amin": "min"}

is_deterministic = torch.are_deterministic_algorithms_enabled


class Served(NamedTuple):
    """A call that cusmith takes."""

    # The part of the table that it reaches.
    reached: Tensor
    reduction: Reduction


def must_be_exact(reduce: str) -> bool:
    return reduce not in ("amin", "amax") and bool(is_deterministic())


def index_add(
    table: Tensor, dim: int, index: Tensor, source: Tensor, alpha: Any = 1
) -> Served | None:
    served = _by_slices(table, dim, index, source, "sum", True)
    if served is None or (alpha == 1 and not isinstance(alpha, complex)):
        return served
    # A pass for the products would cost more than cusmith gains.
    if not served.reduction.exact or torch.result_type(source, alpha) != source.dtype:
        return None
    products = source * source.new_full((), alpha)
    return Served(served.reached, served.reduction._replace(values=products))


def index_reduce(
    table: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, include_self: bool = True
) -> Served | None:
    return None if reduce == "sum" else _by_slices(table, dim, index, source, reduce, include_self)


def scatter_reduce(
    table: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str = "sum",
    include_self: bool = True,
) -> Served | None:  # fmt: skip
    if not (table.dim() and index.dim() and source.dim()):
        table, index, source = torch.atleast_1d(table, index, source)
    rank, shape = table.dim(), index.shape
    if not (index.dim() == source.dim() == rank and -rank <= dim < rank):
        return None
    if not _can_reduce(table, index, source, reduce):
        return None
    dim %= rank
    rows = table.shape[dim]
    reached = (*shape[:dim], rows, *shape[dim + 1 :])
    if source.shape != shape:
        source = _corner(source, shape)
    if table.shape != reached:
        table = _corner(table, reached)
    if table is None or source is None:
        return None
    # The last axes, along which the index is expanded, are a row.
    axes, strides = rank, index.stride()
    while axes > dim + 1 and (strides[axes - 1] == 0 or shape[axes - 1] == 1):
        axes -= 1
    outer, inner = prod(shape[:dim]), prod(shape[dim + 1 : axes])
    if outer == inner == 1:
        places = index.as_strided((shape[dim],), (strides[dim],))
    else:
        places = index.as_strided(shape[:axes], strides[:axes]).reshape(outer, shape[dim], inner)
    return _served(table, places, source, rows, prod(shape[axes:]), reduce, include_self)


def index_put(
    table: Tensor, indices: list[Tensor | None], values: Tensor, accumulate: bool = False,
    unsafe: bool = False,
) -> Tensor | None:  # fmt: skip
    """PyTorch sorts the updates, so that its sums repeat in any mode. Exact ones keep that."""
    if not accumulate or table.dtype not in _SUMMED or values.dtype != table.dtype:
        return None
    given = [each for each in indices if each is not None]
    if table.numel() == 0 or not _is_apart(table, values, *given):
        return None
    if any(each.device != table.device and not each.is_cpu for each in given):
        return None
    if values.device != table.device and not (values.is_cpu and values.dim() == 0):
        return None
    by_axis = _integers_by_axis(table, indices)
    if not by_axis:
        return None
    axes = list(by_axis)
    first = axes[0] if axes[-1] - axes[0] == len(axes) - 1 else 0
    moved = table.movedim(axes, list(range(first, first + len(axes))))
    before, after = moved.shape[:first], moved.shape[first + len(axes) :]
    sizes = moved.shape[first : first + len(axes)]
    try:
        places = _flat_index(list(by_axis.values()), sizes)
        values = values.to(table.device).expand((*before, *places.shape, *after))
    except RuntimeError:
        return None
    if not 0 < prod(before) * places.numel() <= MOST_STRIDED:
        return None
    places = places.reshape(1, -1, 1).expand(prod(before), -1, 1)
    Reduction(places, values, prod(sizes), prod(after), "add", True, wraps=True).run(moved)
    return table


def embedding_backward(
    gradient: Tensor, indices: Tensor, rows: int, padding: int, by_frequency: bool
) -> Tensor | None:
    """Exact for the same reason as `index_put`."""
    if indices.numel() < policy.LEAST_FOR_EMBEDDINGS and not is_deterministic():
        return None
    if gradient.dtype not in _FLOATS or indices.dtype not in INDEX_DTYPES or rows <= 0:
        return None
    if gradient.dim() == 0 or gradient.numel() == 0 or gradient.device != indices.device:
        return None
    width = gradient.shape[-1]
    if indices.numel() * width != gradient.numel():
        return None
    table = unfilled(gradient, (rows, width))
    operation = "mean" if by_frequency else "add"
    Reduction(indices.reshape(-1), gradient, rows, width, operation, True, "ignored").run(table)
    if 0 <= padding < rows:
        table[padding].zero_()
    return table


def bincount(numbers: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor | None:
    exact = weights is not None and is_deterministic()
    if numbers.numel() < (1 if exact else policy.LEAST_FOR_BINCOUNT):
        return None
    if numbers.dim() != 1 or numbers.dtype not in _INTEGERS or minlength < 0:
        return None
    if weights is not None and (
        weights.shape != numbers.shape or weights.device != numbers.device or weights.is_complex()
    ):
        return None
    least, most = torch.stack(numbers.aminmax()).tolist()
    if least < 0 or most >= 1 << 62:
        return None
    if weights is not None and weights.dtype != torch.float32:
        weights = weights.double()
    rows = max(most + 1, minlength)
    table = numbers.new_empty(rows, dtype=torch.int64 if weights is None else weights.dtype)
    places = numbers if numbers.dtype in INDEX_DTYPES else numbers.int()
    Reduction(places, 1 if weights is None else weights, rows, 1, "add", exact, "ignored").run(
        table
    )
    return table


def _by_slices(
    table: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, include_self: bool
) -> Served | None:
    if table.dim() == source.dim() == 0:
        table, source = table[None], source[None]
    rank, shape = table.dim(), table.shape
    if index.dim() > 1 or not -rank <= dim < rank or not _can_reduce(table, index, source, reduce):
        return None
    dim %= rank
    if source.shape != (*shape[:dim], index.numel(), *shape[dim + 1 :]):
        return None
    outer = prod(shape[:dim])
    if outer != 1 or index.dim() == 0:
        index = index.reshape(1, -1, 1).expand(outer, -1, 1)
    return _served(table, index, source, shape[dim], prod(shape[dim + 1 :]), reduce, include_self)


def _can_reduce(table: Tensor, index: Tensor, source: Tensor, reduce: str) -> bool:
    dtype = table.dtype
    return bool(
        reduce in _OPERATIONS
        and (dtype in _FLOATS or dtype in _INTEGERS or (reduce == "sum" and dtype in _SUMMED))
        and source.dtype == dtype
        and index.dtype in INDEX_DTYPES
        and table.device == index.device == source.device
        and table.numel()
        and source.numel()
        and index.numel()
        and _is_apart(table, index, source)
    )


def _served(
    table: Tensor, places: Tensor, source: Tensor, rows: int, width: int, reduce: str,
    include_self: bool,
) -> Served | None:  # fmt: skip
    if places.dim() == 3 and places.numel() > MOST_STRIDED:
        return None
    exact = must_be_exact(reduce)
    if exact and reduce == "prod":
        return None
    initial = "included" if include_self else "replaced"
    reduction = Reduction(places, source, rows, width, _OPERATIONS[reduce], exact, initial)
    return Served(table, reduction) if exact or policy.is_faster(table, reduction) else None


def _corner(tensor: Tensor, shape: tuple[int, ...]) -> Tensor | None:
    fits = all(part <= whole for part, whole in zip(shape, tensor.shape, strict=True))
    return tensor.as_strided(shape, tensor.stride()) if fits else None


def _is_apart(table: Tensor, *inputs: Tensor) -> bool:
    """Whether the table's elements overlap neither each other nor an input."""
    if is_broadcast(table.shape, table.stride()):
        return False
    storage = table.untyped_storage()
    return all(
        each.untyped_storage() is not storage
        or _end(each) <= table.data_ptr()
        or _end(table) <= each.data_ptr()
        for each in inputs
    )


def _end(tensor: Tensor) -> int:
    last = sum((size - 1) * step for size, step in zip(tensor.shape, tensor.stride(), strict=True))
    return int(tensor.data_ptr() + (last + 1) * tensor.itemsize)


def _integers_by_axis(table: Tensor, indices: list[Tensor | None]) -> dict[int, Tensor] | None:
    """A mask becomes an index for each of its axes."""
    found: dict[int, Tensor] = {}
    axis = 0
    for index in indices:
        if index is None:
            axis += 1
            continue
        if index.dtype in INDEX_DTYPES:
            parts = [index]
        elif index.dtype == torch.bool and index.shape == table.shape[axis : axis + index.dim()]:
            parts = list(index.nonzero().unbind(1))
        else:
            return None
        if not parts:
            return None
        for part in parts:
            found[axis] = part.to(table.device)
            axis += 1
    return found if axis <= table.dim() else None


def _flat_index(indices: list[Tensor], sizes: tuple[int, ...]) -> Tensor:
    """One index for adjacent axes. It is out of range where any of them is."""
    if len(indices) == 1:
        return indices[0]
    flat, inside = 0, True
    for index, size in zip(indices, sizes, strict=True):
        flat = flat * size + index.long() % size
        inside = inside & (index >= -size) & (index < size)
    return torch.where(inside, flat, prod(sizes))
