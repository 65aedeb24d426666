"""`cusmith.plan`: updates that are grouped by row once, for any number of scatters."""

import ctypes
import operator
import weakref
from math import prod
from typing import Any

from .frameworks import INDEX_TYPES, Framework, framework_of, read_integers
from .library import Library, PlanHandle, plan_library

_MOST_ROWS = (1 << 31) - 1
_MOST_UPDATES = (1 << 32) - (1 << 24)
_ALIVE: "weakref.WeakValueDictionary[int, Plan]" = weakref.WeakValueDictionary()


class Plan:
    """Stands for an index. A scatter by it gives the same bits on every run."""

    def __init__(
        self, cells: int, shape: tuple[int, ...], device: int, index: Any, memory: Any,
        handle: PlanHandle,
    ) -> None:  # fmt: skip
        self.cells = cells
        self.count = prod(shape)
        self.shape = shape
        self.device = device
        # Flat arrays of int32: each update's row, or -1 if it has none; and what the kernels read.
        self.index = index
        self.memory = memory
        self.handle = handle

    def __repr__(self) -> str:
        return f"<cusmith.Plan of {self.count} updates into {self.cells} rows>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a plan can't be copied or pickled; build another from its index")


def plan(
    index: Any = None, cells: int | None = None, *, offsets: Any = None, count: int | None = None,
    skip_out_of_range: bool = False,
) -> Plan:  # fmt: skip
    """Groups updates by `index` into `cells` rows, on the current stream.

    Or, with `offsets`: row r has the updates from offsets[r] up to offsets[r + 1]. `count` is the
    number of all updates; by default it is the last offset, whose reading waits for the device.
    """
    sorts = offsets is None
    if sorts == (index is None) or (sorts and (cells is None or count is not None)):
        raise TypeError("call plan(index, cells), or plan(offsets=offsets)")
    given, name = (index, "index") if sorts else (offsets, "offsets")
    framework = framework_of(given.__class__)
    owner, address, shape, dtype, _, device = read_integers(framework, given, name)
    if not sorts:
        if len(shape) != 1 or shape[0] == 0 or cells not in (None, shape[0] - 1):
            raise ValueError("`offsets` must be flat, with one more element than there are rows")
        cells, shape = shape[0] - 1, (int(owner[-1]) if count is None else operator.index(count),)
    cells, count = operator.index(cells or 0), prod(shape)
    if not (0 <= cells <= _MOST_ROWS and 0 <= count <= _MOST_UPDATES):
        raise ValueError(f"a plan has 0 to {_MOST_ROWS} rows, and 0 to {_MOST_UPDATES} updates")

    library = plan_library(INDEX_TYPES[dtype], sorts, device)
    size = library.functions.cusmith_plan_bytes(cells, count, sorts)
    memory, memory_address = _integers(framework, library, size // 4, device)
    rows, rows_address = _integers(framework, library, count, device)
    handle = PlanHandle(memory_address, size, rows_address)
    library.run(
        framework, ctypes.addressof(handle), address, 0, cells, count, 1, 0, bool(skip_out_of_range)
    )
    made = _ALIVE[memory_address] = Plan(cells, tuple(shape), device, rows, memory, handle)
    return made


def plan_in(memory: Any, index: Any, cells: int) -> Plan:
    """From its two tensors, which is how a plan passes through PyTorch's operators."""
    memory = memory.contiguous()
    address = memory.data_ptr()
    alive = _ALIVE.get(address)
    handle = alive.handle if alive else PlanHandle(address, memory.nbytes)
    return Plan(cells, tuple(index.shape), memory.get_device(), index, memory, handle)


class _Allocation:
    def __init__(self, library: Library, size: int, device: int) -> None:
        self.address = library.functions.cusmith_allocate(max(size, 1), device)
        if not self.address:
            raise MemoryError(f"the device has no room for a plan's {size} bytes")
        weakref.finalize(self, library.functions.cusmith_free, self.address)


def _integers(framework: Framework, library: Library, count: int, device: int) -> tuple[Any, int]:
    if not framework.stands_alone:
        return framework.integers(count, device)
    allocation = _Allocation(library, 4 * count, device)
    return allocation, allocation.address
