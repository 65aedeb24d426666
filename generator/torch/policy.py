"""Which calls cusmith does faster than PyTorch. The figures are from Hopper, with PyTorch 2.11.

A call that passes through Python takes the host about 25 microseconds, so PyTorch's own kernel must
take as long. No choice here depends on the indices, which only the device can see.
"""

from torch import Tensor

from .reduction import Reduction

LEAST_FOR_BINCOUNT = 1 << 21
# PyTorch has a quick kernel for up to 3,072 indices, and sorts any more.
LEAST_FOR_EMBEDDINGS = 3073

_HOST_MICROSECONDS = 25
_CACHED_BYTES = 40 << 20
# PyTorch's microseconds for a million elements: alone, and in rows of 8 or more.
_SUMS = {"index_add": (11, 6.5), "scatter_add": (11, 3.3), "scatter_reduce": (11, 3.3)}
_OTHERS = (20, 15)
# In a small table, single ones meet, and take this over the number of its elements, up to a limit.
_CROWDED, _MOST_CROWDED = 100_000, 200
# Its other operations are loops of compare-and-swap, whose retries take longer than a call from so
# many updates, and so many for each row.
_LEAST_RETRYING, _RETRYING_PER_ROW = 1024, 4


def is_long(name: str, table: Tensor, dim: int, source: Tensor, reduce: str, copies: bool) -> bool:
    """Whether PyTorch would take long enough. The arguments are yet to be checked, and a small call
    must be turned down within a microsecond."""
    if reduce == "mean":
        # PyTorch takes five kernels for one.
        return True
    elements = source.numel()
    retries = reduce != "sum" and elements >= _RETRYING_PER_ROW * table.numel()
    if retries and not copies and elements >= _LEAST_RETRYING * _width(source, dim):
        return True
    if elements < 1 << 16 or (elements < 1 << 20 and table.numel() > _CROWDED // 10):
        return False
    narrow, wide = _SUMS[name] if reduce == "sum" and name in _SUMS else _OTHERS
    crowded = min(_CROWDED / (table.numel() or 1), _MOST_CROWDED)
    each = wide if _width(source, dim) >= 8 else max(narrow, crowded)
    return bool(elements * each >= 1e6 * _HOST_MICROSECONDS * (1 + copies))


def _width(source: Tensor, dim: int) -> int:
    """The adjacent elements of one update. Along the last axis, each element is its own."""
    rank = source.dim()
    return source.shape[-1] if rank > 1 and (dim + 1) % rank != 0 else 1


def is_faster(table: Tensor, reduction: Reduction) -> bool:
    places, values = reduction.places, reduction.values
    # PyTorch's kernels take any strides, where cusmith's would need a copy.
    if not (table.is_contiguous() and isinstance(values, Tensor) and values.is_contiguous()):
        return False
    if reduction.operation == "mean":
        return True
    if places.dim() == 3:
        # Each line of the table is in the cache while it is updated, so only crowds slow atomics.
        return bool(places.shape[1] >= 32 * reduction.rows)
    updates_per_row, is_single = len(places) / reduction.rows, reduction.width == 1
    if reduction.operation == "add":
        # Sums in 16 bits have totals to clear and round.
        return table.itemsize >= 4 or updates_per_row >= (8 if is_single else 2)
    # The others gain by merging a row's updates, or by sorting those that would miss the cache.
    return updates_per_row >= 2 or (is_single and table.nbytes >= _CACHED_BYTES)
