"""The one form to which all of PyTorch's scatters come, and how it runs."""

import ctypes
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..binding.calls import constant
from ..binding.frameworks import framework_of
from ..binding.library import INITIALS, StridedIndex, scatter_library
from ..binding.variants import built_in_variant

# A strided index numbers its updates in 31 bits.
MOST_STRIDED = (1 << 31) - 1


class Reduction(NamedTuple):
    """Into a table of `[outer, rows, inner, width]`, from values `[outer, length, inner, width]`.

    `places` is flat, or `[outer, length, inner]` with any strides. The other tensors may have any
    shape with as many elements.
    """

    places: Tensor
    values: Tensor | int
    rows: int
    width: int
    operation: str
    exact: bool
    initial: str = "included"
    # Whether a negative index counts from the end.
    wraps: bool = False

    def run(self, table: Tensor) -> None:
        dense = table.contiguous()
        if self.operation == "mean" and (self.exact or not dense.is_floating_point()):
            self._sum_and_divide(dense)
        elif isinstance(self.values, Tensor) and dense.is_complex():
            parts = self._replace(values=torch.view_as_real(self.values), width=2 * self.width)
            parts.run(torch.view_as_real(dense))
        else:
            self._launch(dense)
        if dense is not table:
            table.copy_(dense)

    def _sum_and_divide(self, table: Tensor) -> None:
        """As PyTorch does it: an integer's sum wraps, and its quotient rounds down."""
        counts = table.new_empty(table.numel() // self.width, 1, dtype=torch.int64)
        self._replace(values=1, width=1, operation="add", initial="ignored").run(counts)
        counts = counts + 1 if self.initial == "included" else counts.clamp(min=1)
        self._replace(operation="add").run(table)
        rows = table.view(-1, self.width)
        if table.is_floating_point():
            rows.div_(counts.to(torch.promote_types(table.dtype, torch.float32)))
        else:
            rows.copy_(rows.div(counts, rounding_mode="floor"))

    def _launch(self, table: Tensor) -> None:
        places, values, rows, width, operation, exact, initial, wraps = self
        if operation == "add" and exact and table.is_floating_point():
            operation = "exact_sum"
        variant = built_in_variant(str(table.dtype), operation)

        held: Any
        if is_constant := isinstance(values, int):
            held = constant(variant, values)
            values_address = ctypes.addressof(held)
        else:
            held = values.contiguous()
            values_address = held.data_ptr()
        if places.dim() == 1 and not wraps:
            places = places.contiguous()
            grouping, address = "i64" if places.itemsize == 8 else "i32", places.data_ptr()
        else:
            places = places.long() if places.dim() == 3 else places.long()[None, :, None]
            strided = StridedIndex(
                places.data_ptr(), rows, *places.shape[1:], *places.stride(), wraps
            )
            grouping, address = "strided", ctypes.addressof(strided)
        library = scatter_library(variant, (grouping, is_constant, "", ""), table.get_device())
        library.run(
            framework_of(Tensor), table.data_ptr(), address, values_address,
            table.numel() // width, places.numel(), width, INITIALS[initial],
        )  # fmt: skip
