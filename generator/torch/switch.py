"""Puts cusmith in front of PyTorch's own kernels, for the whole process."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor

from . import operators, policy
from .operators import Served, is_deterministic, must_be_exact

DISPATCH_KEY = "CUDA"
# Each has a form in place and one that gives a new tensor: its overload, and how it is read.
_SCATTERS: dict[str, tuple[str, Callable[..., Served]]] = {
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

    def put_in_front(name: str, work: Callable[..., Tensor | None]) -> None:
        original = torch.library.get_kernel(f"aten::{name}", DISPATCH_KEY).call_boxed

        def kernel(keys: Any, *arguments: Any, **named: Any) -> Tensor:
            result = work(*arguments, **named)
            return original(keys, *arguments, **named) if result is None else result

        library.impl(name, kernel, DISPATCH_KEY, with_keyset=True)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for name, (overload, read) in _SCATTERS.items():
            library.impl(f"{name}_{overload}", _in_place(name, read), DISPATCH_KEY)
            put_in_front(name + overload, partial(_on_a_copy, name, read))
        for name, work in _OTHERS.items():
            put_in_front(name, work)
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


def _may_serve(
    name: str, table: Tensor, source: Tensor, more: tuple[Any, ...], copies: bool
) -> bool:
    reduce = more[0] if more else "sum"
    return must_be_exact(reduce) or policy.is_long(name, table, source, reduce, copies)


def _in_place(name: str, read: Callable[..., Served]) -> Callable[..., Tensor]:
    """The form with `out=` stays PyTorch's, and is the quickest way back to its kernel. In
    deterministic mode it sums by `index_put`, and so exactly."""
    original = getattr(torch, name)

    def kernel(
        table: Tensor, dim: int, index: Tensor, source: Tensor, *more: Any, **named: Any
    ) -> Tensor:
        if (
            (source.numel() >= policy.LEAST_ELEMENTS or is_deterministic())
            and _may_serve(name, table, source, more, copies=False)
            and (served := read(table, dim, index, source, *more, **named))
        ):
            served[1].run(served[0])
            return table
        return original(table, dim, index, source, *more, **named, out=table)

    return kernel


def _on_a_copy(
    name: str, read: Callable[..., Served], table: Tensor, dim: int, index: Tensor, source: Tensor,
    *more: Any, **named: Any,
) -> Tensor | None:  # fmt: skip
    if not (
        (source.numel() >= policy.LEAST_ELEMENTS or is_deterministic())
        and _may_serve(name, table, source, more, copies=True)
        and (served := read(table, dim, index, source, *more, **named))
    ):
        return None
    copy = table.clone(memory_format=torch.contiguous_format)
    reached, reduction = served
    is_whole = reached.numel() == table.numel()
    reduction.run(copy if is_whole else copy.as_strided(reached.shape, copy.stride()))
    return copy
