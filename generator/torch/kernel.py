"""The operator cusmith::scatter below autograd: what it computes, and its shapes."""

import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from ..binding import calls, plans
from ..binding.frameworks import framework_of
from ..binding.variants import Variant, built_in_variant, find_variant
from ..config.source import Source, source_of

SCHEMA = (
    "scatter(Tensor values, Tensor? weight, Tensor index, Tensor? plan, Tensor? gather, "
    "Tensor? gather_plan, SymInt cells, str operation, str initial, bool skip, bool? exact, "
    "str config, str type) -> Tensor"
)
SUMS = ("add", "exact_sum", "mean")
EXTREMES = ("min", "max", "fmin", "fmax", "absmax")
INDEX_DTYPES = (torch.int32, torch.int64)
# These give the same bits in any order.
_ORDERLESS = ("exact_sum", *EXTREMES)


class Call(NamedTuple):
    """The operator's arguments. Its table starts as zeros."""

    values: Tensor
    weight: Tensor | None
    index: Tensor
    # The memory of a plan for `index`, and of one for `gather`.
    plan: Tensor | None
    gather: Tensor | None
    gather_plan: Tensor | None
    cells: int
    operation: str
    initial: str
    skip: bool
    exact: bool | None
    # Empty, or "file " and a path, or "dict " and JSON.
    config: str
    type: str

    @property
    def source(self) -> Source | None:
        if not self.config:
            return None
        kind, _, text = self.config.partition(" ")
        return source_of(json.loads(text) if kind == "dict" else text)

    @property
    def variant(self) -> Variant:
        values = self.values
        if not self.config and not self.type:
            return _built_in(values.dtype, self.operation)
        dtype = str(values.dtype).removeprefix("torch.")
        return find_variant(
            self.source, dtype, values.itemsize, values.shape, self.operation, self.type or None
        )

    def sum_of(self, values: Tensor, weight: Tensor | None = None) -> "Call":
        """Adds up a row of `values` for each of the same updates."""
        return self._replace(
            values=values, weight=weight, gather=None, gather_plan=None, operation="add",
            initial="replaced", config="", type="",
        )  # fmt: skip

    def has_rows(self) -> Tensor | None:
        """Which updates take part; None if all do."""
        if not self.skip and self.plan is None:
            return None
        kept = (self.index >= 0) & (self.index < self.cells)
        if self.gather is None:
            return kept
        return kept & (self.gather >= 0) & (self.gather < self.values.shape[0])

    def divisors(self, run: "Callable[[Call], Tensor]") -> Tensor:
        """The number of terms in each row's mean."""
        kept = self.has_rows() if self.skip else None
        ones = torch.ones_like(self.index, dtype=torch.int32) if kept is None else kept.int()
        return run(self.sum_of(ones)) + (self.initial == "included")


@cache
def _built_in(dtype: torch.dtype, operation: str) -> Variant:
    return built_in_variant(str(dtype).removeprefix("torch."), operation)


def shape_of(call: Call) -> tuple[int, ...]:
    if call.index.dim() != 1 or call.values.dim() == 0:
        raise ValueError("`index` must be flat, and `values` must have an axis for its rows")
    if call.cells < 0:
        raise ValueError(f"`cells` can't be {call.cells}")
    return (call.cells, *call.values.shape[1:])


def compute(call: Call) -> Tensor:
    shape, variant, values = shape_of(call), call.variant, call.values
    name = "" if variant.is_own else variant.operation
    exact = torch.are_deterministic_algorithms_enabled() if call.exact is None else call.exact
    rounds = variant.is_own or (variant.kind in ("float", "complex") and name not in _ORDERLESS)
    operation, source, by_a_new_plan = call.operation, call.source, False
    if exact and rounds:
        if name == "mean":
            return _exact_mean(call)
        if name == "add" and variant.kind == "complex" and call.weight is None:
            parts = torch.view_as_real(values.resolve_conj())
            # A Function's result can't be changed in place if it is a view.
            return torch.view_as_complex(compute(call._replace(values=parts, config=""))).clone()
        if name == "add" and variant.kind == "float" and variant.size > 1:
            operation, source = "exact_sum", None
        else:
            by_a_new_plan = True

    if call.plan is not None:
        index = plans.plan_in(call.plan, call.index, call.cells)
    elif by_a_new_plan:
        index = plans.plan(call.index, call.cells, skip_out_of_range=call.skip)
    else:
        index = call.index
    initial = "ignored" if call.initial == "replaced" and name in SUMS else call.initial
    out = unfilled(values, shape) if initial == "ignored" else values.new_zeros(shape)
    calls.apply(
        framework_of(Tensor), out, index, values, operation, call.gather, call.weight, initial,
        call.skip, source, call.type or None,
    )  # fmt: skip
    return out


def unfilled(like: Tensor, shape: tuple[int, ...]) -> Tensor:
    """In deterministic mode, torch.empty would fill it."""
    if not torch.are_deterministic_algorithms_enabled():
        return like.new_empty(shape)
    size = torch.Size(shape).numel() * like.itemsize
    return like.new_empty(0).set_(torch.UntypedStorage(size, device=like.device), 0, shape)


def divided(table: Tensor, counts: Tensor) -> Tensor:
    """Each row over its count, which a narrow float couldn't hold."""
    wide = torch.promote_types(table.dtype, torch.float32)
    return (table / by_row(counts.clamp(min=1).to(wide), table)).to(table.dtype)


def by_row(numbers: Tensor, rows: Tensor) -> Tensor:
    """One number for each of the rows, in a shape that broadcasts against them."""
    return numbers[(..., *[None] * (rows.dim() - 1))]


def _exact_mean(call: Call) -> Tensor:
    """Narrow floats are summed in f32, where the sum can't overflow."""
    values, weight = call.values, call.weight
    if values.itemsize < 4:
        values, weight = values.float(), None if weight is None else weight.float()
    total = compute(call._replace(values=values, weight=weight, operation="add", config=""))
    return divided(total, call.divisors(compute)).to(call.values.dtype)
