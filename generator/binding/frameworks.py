"""What a call needs of PyTorch, CuPy or any other maker of arrays. None is imported before its
arrays have come."""

import sys
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from . import dlpack

# Contiguous memory on a device: what owns it, its address, its shape, the name of its dtype, an
# element's bytes, and the device's number. A plain tuple is the quickest to make.
Array = tuple[Any, int, tuple[int, ...], str, int, int]


class Framework:
    """Any with DLPack, which has no way to allocate, to copy or to name the current stream."""

    stands_alone = True
    # The class of the arrays that repeats.py takes.
    repeatable: type | None = None

    def read(self, array: Any, name: str) -> Array:
        """Where it can, it copies an array that isn't contiguous."""
        dlpack.require_gpu(array, name)
        found = dlpack.export(array)
        if not found.is_contiguous:
            raise ValueError(f"`{name}` must be contiguous, unless `out` is of PyTorch or CuPy")
        return array, found.address, found.shape, found.dtype, found.item_bytes, found.device

    def as_int64(self, array: Any, name: str) -> Any:
        raise TypeError(f"`{name}` must be int32 or int64, and `gather` like `index`")

    def begin_call(self, out: Any, values: Any, weight: Any) -> None:
        """Raises unless `out` may be changed in place."""
        if type(out).__module__.startswith("jax"):
            raise TypeError("JAX's arrays never change; use cusmith.jax.segment_sum")

    def write_back(self, out: Any, written: Any) -> None:
        """`written` is what `read(out)` gave."""

    def stream(self, device: int) -> int:
        return 0

    def scratch(self, size: int, device: int) -> tuple[Any, int]:
        """Its owner and its address. It is good on the current stream."""
        raise NotImplementedError

    def integers(self, count: int, device: int) -> tuple[Any, int]:
        """The same for an array of int32."""
        raise NotImplementedError


class Torch(Framework):
    stands_alone = False
    is_on_a_gpu = attrgetter("is_cuda")

    def __init__(self) -> None:
        self._torch = torch = sys.modules["torch"]
        self._tensor = torch.Tensor
        if type(getattr(torch.Tensor, "__dlpack_c_exchange_api__", 0)).__name__ == "PyCapsule":
            self.repeatable = torch.Tensor
        self._dtypes = {
            each: (str(each).removeprefix("torch."), each.itemsize)
            for each in vars(torch).values()
            if isinstance(each, torch.dtype)
        }
        self._forward_mode = torch.autograd.forward_ad
        self._mark_changed = torch._C._increment_version

    def read(self, array: Any, name: str) -> Array:
        if not isinstance(array, self._tensor):
            dlpack.require_gpu(array, name)
            array = self._torch.from_dlpack(array)
        if not self.is_on_a_gpu(array):
            raise ValueError(f"`{name}` must be on a CUDA device, not on {array.device}")
        if array.is_conj() or array.is_neg():
            array = array.resolve_conj().resolve_neg()
        array = array.contiguous()
        dtype, item_bytes = self._dtypes[array.dtype]
        return array, array.data_ptr(), array.shape, dtype, item_bytes, array.get_device()

    def as_int64(self, array: Any, name: str) -> Any:
        return array.long()

    def begin_call(self, out: Any, values: Any, weight: Any) -> None:
        needs_gradient = (
            out.requires_grad
            or getattr(values, "requires_grad", False)
            or getattr(weight, "requires_grad", False)
        )
        if (needs_gradient and self._torch.is_grad_enabled()) or (
            self._forward_mode._current_level >= 0 and self._has_tangent(out, values, weight)
        ):
            raise RuntimeError("cusmith.scatter has no gradients; use cusmith.torch.scatter")
        self._mark_changed((out,))

    def _has_tangent(self, *arrays: Any) -> bool:
        tensors = (each for each in arrays if isinstance(each, self._tensor))
        return any(self._forward_mode.unpack_dual(each).tangent is not None for each in tensors)

    def write_back(self, out: Any, written: Any) -> None:
        out.copy_(written)

    def stream(self, device: int) -> int:
        # torch.cuda.current_stream takes as long as the rest of a small call.
        handle: int = self._torch._C._cuda_getCurrentRawStream(device)
        return handle

    def scratch(self, size: int, device: int) -> tuple[Any, int]:
        # In deterministic mode, torch.empty would fill it.
        storage = self._torch.UntypedStorage(size, device=device)
        return storage, storage.data_ptr()

    def integers(self, count: int, device: int) -> tuple[Any, int]:
        array = self._torch.empty(count, dtype=self._torch.int32, device=device)
        return array, array.data_ptr()


class CuPy(Framework):
    stands_alone = False

    def __init__(self) -> None:
        self._cupy = sys.modules["cupy"]
        self._name_of = cache(lambda dtype: dtype.name)

    def read(self, array: Any, name: str) -> Array:
        if not isinstance(array, self._cupy.ndarray):
            dlpack.require_gpu(array, name)
            array = self._cupy.from_dlpack(array)
        if not array.flags.c_contiguous:
            with array.device:
                array = array.copy()
        memory, dtype = array.data, self._name_of(array.dtype)
        return array, memory.ptr, array.shape, dtype, array.itemsize, memory.device_id

    def as_int64(self, array: Any, name: str) -> Any:
        with array.device:
            return array.astype("int64")

    def begin_call(self, out: Any, values: Any, weight: Any) -> None:
        if out.size and is_broadcast(out.shape, out.strides):
            raise ValueError("`out` is broadcast, so its elements overlap; copy it first")

    def write_back(self, out: Any, written: Any) -> None:
        with out.device:
            out[...] = written

    def stream(self, device: int) -> int:
        handle: int = self._cupy.cuda.get_current_stream(device).ptr
        return handle

    def scratch(self, size: int, device: int) -> tuple[Any, int]:
        with self._cupy.cuda.Device(device):
            memory = self._cupy.cuda.alloc(size)
        return memory, memory.ptr

    def integers(self, count: int, device: int) -> tuple[Any, int]:
        with self._cupy.cuda.Device(device):
            array = self._cupy.empty(count, "int32")
        return array, array.data.ptr


def is_broadcast(shape: Sequence[int], strides: Sequence[int]) -> bool:
    return 0 in strides and any(
        size > 1 and stride == 0 for size, stride in zip(shape, strides, strict=True)
    )


@cache
def framework_of(kind: type) -> Framework:
    """By the class of an array."""
    packages = {each.__module__.partition(".")[0] for each in kind.__mro__}
    return Torch() if "torch" in packages else CuPy() if "cupy" in packages else Framework()


INDEX_TYPES = {"int32": "i32", "int64": "i64"}


def read_integers(framework: Framework, array: Any, name: str, widens: bool = False) -> Array:
    """As int32 or int64; with `widens`, as the latter."""
    found = framework.read(array, name)
    owner, _, _, dtype, _, _ = found
    if dtype == "int64" or (dtype == "int32" and not widens):
        return found
    if not dtype.startswith(("int", "uint")):
        raise TypeError(f"`{name}` must have integers, not {dtype}")
    return framework.read(framework.as_int64(owner, name), name)
