"""cusmith::scatter as PyTorch operators: out[index[i]] op= source[i], for elements or for rows.

`reduce` is "sum" or "amax". With `exact`, a sum is correctly rounded, and so the same on every run.
Every sum is exact under `torch.use_deterministic_algorithms(True)`.
"""

import ctypes
from functools import cache
from math import prod
from pathlib import Path
from typing import Any, ClassVar

import cusmith
import torch
from torch import Tensor
from torch.utils import cpp_extension

_HERE = Path(__file__).resolve().parent
_TYPES = {torch.float32: b"f32", torch.bfloat16: b"bf16"}


class _Call(ctypes.Structure):
    _fields_: ClassVar = [
        *((name, ctypes.c_char_p) for name in ("type", "operation")),
        *((name, ctypes.c_void_p) for name in ("out", "index", "values")),
        *((name, ctypes.c_size_t) for name in ("cells", "count", "width")),
        ("stream", ctypes.c_void_p),
    ]


@cache
def _kernels() -> ctypes.CDLL:
    path = cpp_extension.load(
        "cusmith_scatter",
        [str(_HERE / "kernels.cu")],
        extra_include_paths=[cusmith.get_include(_HERE / "config.yaml")],
        is_python_module=False,
    )
    library = ctypes.CDLL(path)
    call = ctypes.POINTER(_Call)
    library.scatter_scratch_bytes.argtypes = [call]
    library.scatter_scratch_bytes.restype = ctypes.c_size_t
    library.scatter_run.argtypes = [call, ctypes.c_void_p, ctypes.c_size_t]
    library.scatter_run.restype = ctypes.c_char_p
    return library


def _check(out: Tensor, index: Tensor, source: Tensor, reduce: str, exact: bool = False) -> None:
    if reduce not in ("sum", "amax"):
        raise ValueError(f'reduce is "sum" or "amax", not "{reduce}"')
    if out.dtype not in _TYPES or source.dtype != out.dtype or index.dtype != torch.int64:
        raise TypeError("out and source must both be float32 or bfloat16, and index int64")
    if not out.device == index.device == source.device:
        raise ValueError("the tensors must be on one device")
    if out.dim() == 0 or index.dim() != 1 or source.shape != index.shape + out.shape[1:]:
        raise ValueError("source must have one row of out's shape for each element of index")


def _in_place(out: Tensor, index: Tensor, source: Tensor, reduce: str, exact: bool = False) -> None:
    _check(out, index, source, reduce)
    if source.numel() == 0:
        return
    exact = exact or torch.are_deterministic_algorithms_enabled()
    # The kernels write a dense array, and read their input while they do.
    target, index, source = out.contiguous(), index.contiguous(), source.contiguous()
    if source.untyped_storage().data_ptr() == target.untyped_storage().data_ptr():
        source = source.clone()
    call = _Call(
        _TYPES[out.dtype],
        b"max" if reduce == "amax" else b"exact_sum" if exact else b"add",
        *(each.data_ptr() for each in (target, index, source)),
        *(len(out), len(index), prod(out.shape[1:])),
        torch.cuda.current_stream(out.device).cuda_stream,
    )
    with torch.cuda.device(out.device):
        scratch = out.new_empty(_kernels().scatter_scratch_bytes(call), dtype=torch.uint8)
        if error := _kernels().scatter_run(call, scratch.data_ptr(), len(scratch)):
            raise RuntimeError(f"cusmith::scatter: {error.decode()}")
    if target is not out:
        out.copy_(target)


def _on_copy(
    out: Tensor, index: Tensor, source: Tensor, reduce: str, exact: bool = False
) -> Tensor:
    result = out.clone(memory_format=torch.contiguous_format)
    _in_place(result, index, source, reduce, exact)
    return result


def _traced(out: Tensor, index: Tensor, source: Tensor, reduce: str, exact: bool = False) -> Tensor:
    _check(out, index, source, reduce)
    return out.new_empty(out.shape)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    out, index, source, ctx.reduce, _ = inputs
    ctx.save_for_backward(index, *((out, source, output) if ctx.reduce == "amax" else ()))


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    index, *saved = ctx.saved_tensors
    if ctx.reduce == "sum":
        return gradient, None, gradient[index], None, None
    # Equal maxima share the gradient evenly, as they do in PyTorch's scatter_reduce.
    out, source, result = saved
    kept, won = out == result, source == result[index]
    share = (gradient / scatter(kept.float(), index, won.float(), "sum")).to(gradient.dtype)
    return share * kept, None, share[index] * won, None, None


in_place_operator = torch.library.custom_op(
    "cusmith::_scatter_", _in_place, mutates_args=["out"], device_types="cuda"
)
in_place_operator.register_fake(_check)

operator = torch.library.custom_op(
    "cusmith::_scatter", _on_copy, mutates_args=[], device_types="cuda"
)
operator.register_fake(_traced)
operator.register_autograd(_backward, setup_context=_remember)


def _refuse_forward_mode() -> None:
    """A custom operator can't have a forward derivative, and PyTorch would take it to be zero."""
    if torch.autograd.forward_ad._current_level >= 0:
        raise NotImplementedError("cusmith's scatter has no forward-mode derivative")


def scatter(out: Tensor, index: Tensor, source: Tensor, reduce: str, exact: bool = False) -> Tensor:
    _refuse_forward_mode()
    return operator(out, index, source, reduce, exact)


def scatter_(out: Tensor, index: Tensor, source: Tensor, reduce: str, exact: bool = False) -> None:
    _refuse_forward_mode()
    if torch.is_grad_enabled() and (out.requires_grad or source.requires_grad):
        # An operator that changes its argument can't have a gradient.
        out.copy_(operator(out.clone(), index, source, reduce, exact))
    else:
        in_place_operator(out, index, source, reduce, exact)
