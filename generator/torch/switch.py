"""Puts cusmith in front of PyTorch's own kernels, for the whole process."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor

from . import operators, policy
from .operators import Served, must_be_exact

Kernel = Callable[..., Tensor]

DISPATCH_KEY = "CUDA"
# Each has a form in place and one that gives a new tensor: its overload, and how it is read.
_SCATTERS: dict[str, tuple[str, Callable[..., Served | None]]] = {
    "index_add": ("", operators.index_add),
    "index_reduce": ("", operators.index_reduce),
    "scatter_add": ("", operators.scatter_reduce),
    "scatter_reduce": (".two", operators.scatter_reduce),
}
_OTHERS: dict[str, Callable[..., Tensor | None]] = {
    "_index_put_impl_": operators.index_put,
    "embedding_dense_backward": operators.embedding_backward,
    "bincount": operators.bincount,
}
_library: Any = None


def enable() -> None:
    """From now on, PyTorch's CUDA scatters run on cusmith's kernels where those are faster, and in
    deterministic mode their sums are exact."""
    global _library
    if _library is not None:
        return
    library = torch.library.Library("aten", "IMPL")

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for name, (overload, read) in _SCATTERS.items():
            library.impl(f"{name}_{overload}", _in_place(name, read), DISPATCH_KEY)
            kernel = _on_a_copy(name, read, _kernel_of(name + overload))
            library.impl(name + overload, kernel, DISPATCH_KEY)
        for name, work in _OTHERS.items():
            library.impl(name, _or_else(work, _kernel_of(name)), DISPATCH_KEY)
    _library = library


def disable() -> None:
    global _library
    if _library is not None:
        _library._destroy()
    _library = None


@contextmanager
def enabled() -> Iterator[None]:
    """`enable()` for a block, which should have the backward pass too."""
    was_enabled = _library is not None
    enable()
    try:
        yield
    finally:
        if not was_enabled:
            disable()


def _kernel_of(name: str) -> Kernel:
    """No key comes after a device's, so all calls can share one set, which is slow to make."""
    keys = torch.DispatchKeySet(getattr(torch.DispatchKey, DISPATCH_KEY))
    return partial(torch.library.get_kernel(f"aten::{name}", DISPATCH_KEY).call_boxed, keys)


def _in_place(name: str, read: Callable[..., Served | None]) -> Kernel:
    """The form with `out=` stays PyTorch's, and is the quickest way back to its kernel. In
    deterministic mode it sums by `index_put`, and so exactly."""
    original = getattr(torch, name)

    def kernel(
        table: Tensor, dim: int, index: Tensor, source: Tensor, *more: Any, **named: Any
    ) -> Tensor:
        reduce = more[0] if more else "sum"
        may_gain = policy.is_long(name, table, dim, source, reduce, False) or must_be_exact(reduce)
        if may_gain and (served := read(table, dim, index, source, *more, **named)):
            served.reduction.run(served.reached)
            return table
        return original(table, dim, index, source, *more, **named, out=table)

    return kernel


def _on_a_copy(name: str, read: Callable[..., Served | None], original: Kernel) -> Kernel:
    def kernel(
        table: Tensor, dim: int, index: Tensor, source: Tensor, *more: Any, **named: Any
    ) -> Tensor:
        reduce = more[0] if more else "sum"
        may_gain = policy.is_long(name, table, dim, source, reduce, True) or must_be_exact(reduce)
        if not (may_gain and (served := read(table, dim, index, source, *more, **named))):
            return original(table, dim, index, source, *more, **named)
        copy = table.clone(memory_format=torch.contiguous_format)
        reached, reduction = served
        is_whole = reached.numel() == table.numel()
        reduction.run(copy if is_whole else copy.as_strided(reached.shape, copy.stride()))
        return copy

    return kernel


def _or_else(work: Callable[..., Tensor | None], original: Kernel) -> Kernel:
    def kernel(*arguments: Any) -> Tensor:
        result = work(*arguments)
        return original(*arguments) if result is None else result

    return kernel
