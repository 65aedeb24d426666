"""`cusmith.torch.scatter`, and its operator's place in autograd, `vmap` and torch.compile."""

import os
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from ..api import ConfigLike
from ..binding.plans import Plan
from ..config.source import source_of
from .batching import run_batch
from .derivatives import Derivatives
from .kernel import INDEX_DTYPES, SCHEMA, SUMS, Call, compute, shape_of

_TENSORS = 6
_PLAIN = {Tensor, torch.nn.Parameter, type(None)}


def scatter(
    values: Tensor, index: Tensor | Plan, cells: int, operation: str = "add", *,
    gather: Tensor | Plan | None = None, weight: Tensor | None = None, initial: str = "replaced",
    skip_out_of_range: bool = False, exact: bool | None = None, config: ConfigLike | None = None,
    type: str | None = None,
) -> Tensor:  # fmt: skip
    """Gives `cells` rows of zeros after `cusmith.scatter`, as a new tensor with gradients.

    With `exact`, which by default follows `torch.use_deterministic_algorithms`, sums are correctly
    rounded, and every operation gives the same bits on every run.
    """
    if not isinstance(values, Tensor) or not (weight is None or isinstance(weight, Tensor)):
        raise TypeError("`values` and `weight` must be tensors")
    # As autocast would leave them: narrow weights beside wider values.
    if weight is not None and weight.dtype != values.dtype and weight.is_floating_point():
        widest = torch.promote_types(weight.dtype, values.dtype)
        weight = weight.to(widest) if widest == values.dtype else weight
    index, plan = _tensors_of(index, "index", cells)
    gather, gather_plan = (
        (None, None) if gather is None else _tensors_of(gather, "gather", values.shape[0])
    )
    call = Call(
        values, weight, index, plan, gather, gather_plan, cells, operation, initial,
        skip_out_of_range, exact, _as_text(config), type or "",
    )  # fmt: skip
    return _OPERATOR(*call) if torch.compiler.is_compiling() else _run(call)


def _tensors_of(index: Any, name: str, rows: int) -> tuple[Tensor, Tensor | None]:
    if isinstance(index, Plan) and isinstance(index.memory, Tensor):
        if index.cells != rows:
            raise ValueError(f"`{name}` is a plan for {index.cells} rows, not {rows}")
        return index.index, index.memory
    if not isinstance(index, Tensor):
        raise TypeError(f"`{name}` must be a tensor, or a plan that was built from one")
    if index.dtype in INDEX_DTYPES:
        return index, None
    if index.is_floating_point() or index.is_complex() or index.dtype == torch.bool:
        raise TypeError(f"`{name}` must have integers, not {index.dtype}")
    return index.long(), None


def _as_text(config: ConfigLike | None) -> str:
    if isinstance(config, Mapping):
        return f"dict {source_of(config).data.decode()}"
    return "" if config is None else f"file {os.fspath(config)}"


def _run(call: Call) -> Tensor:
    # The transforms of torch.func can't see a Function from inside an operator.
    if torch._C._are_functorch_transforms_active():
        return _Transformed.apply(*call)
    values, weight = call.values, call.weight
    needed = values.requires_grad or (weight is not None and weight.requires_grad)
    if (needed and torch.is_grad_enabled()) or forward_ad._current_level >= 0:
        return _Scatter.apply(values, weight, call)
    return _below_autograd(call)


def _below_autograd(call: Call) -> Tensor:
    """The dispatcher takes as long as a small call, and only tracers and subclasses need it."""
    is_traced = torch._C._len_torch_dispatch_stack() or torch.jit.is_tracing()
    if not is_traced and _PLAIN.issuperset(map(type, call[:_TENSORS])):
        return compute(call)
    return _dispatched(*call)


def _dispatched(*arguments: Any) -> Tensor:
    with torch._C._AutoDispatchBelowAutograd():
        return _OPERATOR(*arguments)


def _batched(info: Any, axes: tuple[Any, ...], *arguments: Any) -> tuple[Tensor, int]:
    return run_batch(_run, info.batch_size, Call(*axes), Call(*arguments))


def _remember(ctx: Any, arguments: tuple[Any, ...], result: Tensor) -> None:
    call = Call(*arguments)
    variant = call.variant
    ctx.notes = "" if variant.is_own else variant.operation, call.values.shape[0], call[_TENSORS:]
    values, weight, indices = call.values, call.weight, call[2:_TENSORS]
    ctx.save_for_forward(values, weight, *indices, result)
    # A sum's gradient needs the values only for that of the weights, and never its result.
    is_sum = ctx.notes[0] in SUMS
    needs_values = not is_sum or (weight is not None and weight.requires_grad)
    ctx.save_for_backward(
        values if needs_values else None, weight, *indices, None if is_sum else result
    )


class _Scatter(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, weight: Tensor | None, call: Call) -> Tensor:
        result = _below_autograd(call)
        _remember(ctx, call, result)
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        of_values, of_weight, *others = ctx.needs_input_grad
        return (*_derivatives(ctx).backward(gradient, of_values, of_weight), *[None] * len(others))

    @staticmethod
    def jvp(ctx: Any, of_values: Tensor | None, of_weight: Tensor | None, *_: Any) -> Tensor:
        return _derivatives(ctx).forward(of_values, of_weight)


class _Transformed(_Scatter):
    """The form that torch.func needs, whose every call takes several times as long."""

    forward = staticmethod(_dispatched)  # type: ignore[assignment]
    setup_context = staticmethod(_remember)
    vmap = staticmethod(_batched)


def _derivatives(ctx: Any) -> Derivatives:
    values, *tensors, result = ctx.saved_tensors
    name, value_rows, others = ctx.notes
    if values is None:
        # Only their number matters.
        values = tensors[1].new_empty(value_rows, 0)
    return Derivatives(_run, Call(values, *tensors, *others), name, result)


def _traced(*arguments: Any) -> Tensor:
    call = Call(*arguments)
    return call.values.new_empty(shape_of(call))


_LIBRARY = torch.library.Library("cusmith", "DEF")
_LIBRARY.define(SCHEMA, tags=[torch.Tag.pt2_compliant_tag])
_OPERATOR = torch.ops.cusmith.scatter.default
_LIBRARY.impl("scatter", lambda *arguments: compute(Call(*arguments)), "CompositeExplicitAutograd")
_LIBRARY.impl("scatter", lambda *arguments: _run(Call(*arguments)), "Autograd")
torch.library.register_fake(_OPERATOR, _traced, lib=_LIBRARY)
torch.library.register_vmap(_OPERATOR, _batched, lib=_LIBRARY)
