"""Turns a batch of scatters, as `vmap` has it, into one."""

import torch
from torch import Tensor

from .derivatives import Run
from .kernel import Call


def run_batch(run: Run, size: int, axes: Call, call: Call) -> tuple[Tensor, int]:
    """`axes` has each argument's axis of the batch, or None. Gives the result and its axis."""
    if axes.index is None and axes.gather is None and axes.weight is None:
        # The batch becomes a part of each row.
        return run(call._replace(values=call.values.movedim(axes.values, 1))), 1

    def flat(tensor: Tensor | None, axis: int | None) -> Tensor | None:
        if tensor is None:
            return None
        batch = tensor.expand(size, *tensor.shape) if axis is None else tensor.movedim(axis, 0)
        return batch.flatten(0, 1)

    def side_by_side(index: Tensor, axis: int | None, rows: int) -> Tensor:
        """An index that is out of range must not reach another member's rows."""
        batch = (index.expand(size, -1) if axis is None else index.movedim(axis, 0)).long()
        starts = torch.arange(size, device=index.device)[:, None] * rows
        return torch.where((batch >= 0) & (batch < rows), batch + starts, -1).flatten()

    values = call.values
    if call.gather is None:
        values, gather = flat(values, axes.values), None
    elif axes.values is None:
        gather = flat(call.gather, axes.gather)
    else:
        gather = side_by_side(call.gather, axes.gather, values.movedim(axes.values, 0).shape[1])
        values = flat(values, axes.values)
    had_plan = call.plan is not None
    whole = call._replace(
        values=values, weight=flat(call.weight, axes.weight), gather=gather, gather_plan=None,
        index=side_by_side(call.index, axes.index, call.cells), plan=None, cells=size * call.cells,
        skip=call.skip or had_plan, exact=had_plan or call.exact,
    )  # fmt: skip
    return run(whole).unflatten(0, (size, call.cells)), 0
