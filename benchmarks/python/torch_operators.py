"""Each of PyTorch's operators, with `enabled()` and without."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

import indices
from indices import Indices
from timing import Way, modes, race, require

DRAWS = 24
# Each takes the table, the index and the rows, and gives the call.
Operator = Callable[[Tensor, Tensor, Tensor], Callable[[], Tensor]]


def _expanded(index: Tensor, rows: Tensor) -> Tensor:
    return index[:, None].expand_as(rows)


def _along_columns(table: Tensor, index: Tensor, rows: Tensor) -> Callable[[], Tensor]:
    return partial(table.T.contiguous().index_add_, 1, index, rows.T.contiguous())


def _by_elements(table: Tensor, index: Tensor, rows: Tensor) -> Callable[[], Tensor]:
    """As the backward pass of `gather` has it: each line has its own index."""
    places = (index + torch.arange(rows.shape[1], device="cuda")[:, None]) % len(table)
    return partial(table.T.contiguous().scatter_add_, 1, places, rows.T.contiguous())


def _maximum(table: Tensor, index: Tensor, rows: Tensor) -> Callable[[], Tensor]:
    places = _expanded(index, rows)
    return partial(table.scatter_reduce_, 0, places, rows, "amax", include_self=False)


OPERATORS: dict[str, Operator] = {
    "index_add_": lambda t, i, x: partial(t.index_add_, 0, i, x),
    "index_add_ along columns": _along_columns,
    "index_reduce_ mean": lambda t, i, x: partial(
        t.index_reduce_, 0, i, x, "mean", include_self=False
    ),
    "scatter_add": lambda t, i, x: partial(t.scatter_add, 0, _expanded(i, x), x),
    "scatter_add_": lambda t, i, x: partial(t.scatter_add_, 0, _expanded(i, x), x),
    "scatter_add_ by elements": _by_elements,
    "scatter_reduce_ amax": _maximum,
    "index_put_": lambda t, i, x: partial(t.index_put_, (i,), x, True),
    "bincount": lambda t, i, x: partial(torch.bincount, i, None, len(t)),
    "embedding backward": lambda t, i, x: partial(
        torch.ops.aten.embedding_dense_backward.default, x, i, len(t), -1, False
    ),
}
_DETERMINISTIC = ("index_add_", "scatter_add_")


def operators(folder: Path | None) -> None:
    for name in OPERATORS:
        widths = (1,) if name == "bincount" else (1, 64)
        for load in indices.real(folder):
            for width in widths:
                _race("real", name, load, width, torch.float32)
        for number in range(DRAWS):
            width = random.choice([1, indices.between(2, 1100), 2 ** random.randint(2, 9)])
            width = min(width, 1) if name == "bincount" else width
            # Half are large.
            elements = indices.between(*((1 << 20, 1 << 26) if number % 2 else (1e3, 1 << 20)))
            count = max(elements // width, 1)
            # PyTorch would take seconds for a few cells with very many updates.
            cells = indices.between(max(count // 3000, 8), max(min(4 * count, 6e7 / width), 9))
            order = random.choice(
                [each for each in indices.ORDERS if each != "zipf" or count < 1 << 21]
            )
            dtype = random.choice([torch.float32] * 4 + [torch.bfloat16] * 2 + [torch.float64])
            _race("drawn", name, indices.drawn(order, count, cells), width, dtype)


def _race(group: str, name: str, load: Indices, width: int, dtype: torch.dtype) -> None:
    index, make = load.places, OPERATORS[name]
    table = torch.zeros(load.cells, width, dtype=dtype, device="cuda")
    rows = torch.randn(len(index), width, dtype=dtype, device="cuda")
    pattern = f"{load.name}, {width} {str(dtype).removeprefix('torch.')}"

    # Sparse whole numbers give one result in any order, also in 16 bits.
    whole = (rows / 2.5).trunc()
    with modes(enabled=True):
        found = make(table.clone(), index, whole)().double()
    # In 16 bits PyTorch's count for a mean stalls, so either its result or that in f64 will do.
    right = (make(table.to(t, copy=True), index, whole.to(t))() for t in (dtype, torch.float64))
    tolerance = 0.02 * ("mean" in name)
    is_right = any(torch.allclose(found, each.double(), tolerance, 1e-12) for each in right)
    require(is_right, f"{name} on {pattern}")

    call, about = make(table, index, rows), str(rows.numel())
    ways = {"cusmith": Way(call, partial(modes, enabled=True)), "PyTorch": Way(call)}
    race(f"enabled {name}", f"{group}: {pattern}", ways, about)
    if name in _DETERMINISTIC:
        ways = {
            "cusmith": Way(call, partial(modes, True, True)),
            "PyTorch": Way(call, partial(modes, deterministic=True)),
        }
        race(f"deterministic {name}", f"{group}: {pattern}", ways, about)
