"""A scatter's derivatives. They are scatters and PyTorch's operators, so they have their own.

An update's term is `weight * values[gather]`, and its slope is the derivative of its row's result
by that term.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from .kernel import EXTREMES, SUMS, Call, by_row, divided

Run = Callable[[Call], Tensor]


class Derivatives:
    def __init__(self, run: Run, call: Call, name: str, result: Tensor | None) -> None:
        """`name` is that of a built-in operation. Sums need no result."""
        if name not in (*SUMS, *EXTREMES, "mul", "logsumexp"):
            raise NotImplementedError(f"cusmith's scatter by {call.operation!r} has no derivative")
        self._run = run
        self._call = call
        self._name = name
        self._result = result

    def backward(
        self, gradient: Tensor, of_values: bool, of_weight: bool
    ) -> tuple[Tensor | None, Tensor | None]:
        call = self._call
        weight = None if call.weight is None else call.weight.conj()
        if self._name == "mean":
            gradient = divided(gradient, call.divisors(self._run))
        if self._name not in SUMS or call.gather is None:
            return self._by_terms(gradient, weight, of_values, of_weight)
        # The transposed product, which writes no term out.
        back = self._transposed(gradient, weight)._replace(gather=call.index, gather_plan=call.plan)
        for_weight = self._by_terms(gradient, weight, False, True)[1] if of_weight else None
        return self._run(back) if of_values else None, for_weight

    def _by_terms(
        self, gradient: Tensor, weight: Tensor | None, of_values: bool, of_weight: bool
    ) -> tuple[Tensor | None, Tensor | None]:
        call = self._call
        kept = call.has_rows()
        of_terms = _rows(gradient, call.index, kept)
        if self._name not in SUMS:
            of_terms = of_terms * self._slopes(kept).conj()
        factors = None if weight is None else _kept(weight, kept)

        for_values = for_weight = None
        if of_values and call.gather is None:
            for_values = _weighted(of_terms, factors)
        elif of_values:
            for_values = self._run(self._transposed(of_terms, factors))
        if of_weight:
            assert weight is not None
            rows = self._gathered(call.values, kept).conj()
            products = of_terms.to(weight.dtype) * rows
            for_weight = products.flatten(1).sum(1) if products.dim() > 1 else products
        return for_values, for_weight

    def forward(self, of_values: Tensor | None, of_weight: Tensor | None) -> Tensor:
        call = self._call
        factors = [(of_values, call.weight)] if of_values is not None else []
        factors += [(call.values, of_weight)] if of_weight is not None else []
        if self._name in SUMS:
            return sum(self._run(call._replace(values=v, weight=w)) for v, w in factors)
        kept = call.has_rows()
        of_terms = sum(_weighted(self._gathered(v, kept), w) for v, w in factors)
        return self._sum(_kept(of_terms * self._slopes(kept), kept))

    def _transposed(self, values: Tensor, weight: Tensor | None) -> Call:
        """Sums by `gather`. If only `index` has a plan, exact sums keep this reproducible too."""
        call = self._call
        exact = True if call.plan is not None and call.gather_plan is None else call.exact
        return call.sum_of(values, weight)._replace(
            index=call.gather, plan=call.gather_plan, cells=call.values.shape[0], exact=exact,
            skip=call.skip or call.plan is not None,
        )  # fmt: skip

    def _gathered(self, values: Tensor, kept: Tensor | None) -> Tensor:
        gather = self._call.gather
        return _kept(values, kept) if gather is None else _rows(values, gather, kept)

    def _sum(self, terms: Tensor) -> Tensor:
        return self._run(self._call.sum_of(terms))

    def _slopes(self, kept: Tensor | None) -> Tensor:
        """Zero for an update that takes no part."""
        call = self._call
        terms = _weighted(self._gathered(call.values, kept), call.weight)
        if self._name == "mul":
            return _kept(self._products_of_others(terms, kept), kept)
        result = _rows(self._result, call.index, kept)
        if self._name == "logsumexp":
            # In a row of nothing but -inf, the difference would be NaN.
            return _kept((terms - result.masked_fill(result == -torch.inf, 0)).exp(), kept)
        # Equal extremes share the gradient evenly, as they do in PyTorch's scatter_reduce.
        wins = _kept((terms.abs() if self._name == "absmax" else terms) == result, kept)
        winners = _rows(self._sum(wins.int()), call.index, kept)
        if call.initial == "included":
            winners = winners + (result == 0)
        shares = wins / winners.clamp(min=1).to(torch.promote_types(terms.dtype, torch.float32))
        return shares.to(terms.dtype) * (terms.detach().sign() if self._name == "absmax" else 1)

    def _products_of_others(self, terms: Tensor, kept: Tensor | None) -> Tensor:
        """A single other zero stays a factor, which makes the second derivative right."""
        call = self._call
        if call.initial == "included":
            return terms * 0

        def of_others(part: Tensor) -> Tensor:
            return _rows(self._sum(part), call.index, kept) - part

        is_zero = _kept(terms == 0, kept)
        nonzero = _kept(terms.masked_fill(is_zero, 1), kept, otherwise=1)
        product = self._run(call.sum_of(nonzero)._replace(operation="mul"))
        zeros = of_others(is_zero.int())
        factor = torch.where(zeros == 1, of_others(terms * is_zero), zeros == 0)
        return _rows(product, call.index, kept) / nonzero * factor


def _rows(table: Tensor, index: Tensor, kept: Tensor | None) -> Tensor:
    """`table[index]`, with zeros for the updates that take no part."""
    if kept is None:
        return table.index_select(0, index)
    padded = torch.cat([table, table.new_zeros(1, *table.shape[1:])])
    return padded.index_select(0, torch.where(kept, index, table.shape[0]))


def _kept(rows: Tensor, kept: Tensor | None, otherwise: int = 0) -> Tensor:
    return rows if kept is None else rows.masked_fill(by_row(~kept, rows), otherwise)


def _weighted(rows: Tensor, weight: Tensor | None) -> Tensor:
    return rows if weight is None else (rows * by_row(weight, rows)).to(rows.dtype)
