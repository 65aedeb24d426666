"""`segment_sum` for JAX, on cusmith's kernels."""

import ctypes
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from .binding.builds import scatter_path, xla_path
from .binding.compiler import architecture_of
from .binding.frameworks import INDEX_TYPES
from .binding.variants import Form, Variant, built_in_variant

__all__ = ["segment_sum"]

_TARGET = "cusmith_segment_sum"


def segment_sum(
    data: Any, segment_ids: Any, num_segments: int | None = None, exact: bool = False
) -> jax.Array:
    """As `jax.ops.segment_sum`, which drops ids that are out of range. With `exact`, each sum is
    correctly rounded, and so the same on every run."""
    if num_segments is None:
        num_segments = int(jnp.max(jnp.asarray(segment_ids))) + 1
    return _segment_sum(data, segment_ids, num_segments, exact)


@partial(jax.jit, static_argnums=(2, 3))
def _segment_sum(data: jax.Array, ids: jax.Array, segments: int, exact: bool) -> jax.Array:
    data, ids = jnp.asarray(data), jnp.asarray(ids)
    if not jnp.issubdtype(ids.dtype, jnp.integer):
        raise TypeError(f"`segment_ids` must have integers, not {ids.dtype}")
    if data.shape[: ids.ndim] != ids.shape:
        raise ValueError(f"the shape of `data`, {data.shape}, must start with {ids.shape}")
    if segments < 0:
        raise ValueError(f"`num_segments` can't be {segments}")
    if jnp.iscomplexobj(data):
        parts = _segment_sum(jnp.stack([data.real, data.imag], -1), ids, segments, exact)
        return jax.lax.complex(parts[..., 0], parts[..., 1])
    rounds = exact and not jnp.issubdtype(data.dtype, jnp.integer)
    variant = built_in_variant(data.dtype.name, "exact_sum" if rounds else "add")
    rows = data.reshape(ids.size, *data.shape[ids.ndim :])
    flat = ids.reshape(-1).astype("int64" if ids.dtype.itemsize == 8 else "int32")
    return _PRIMITIVE.bind(rows, flat, segments=int(segments), operation=variant.operation)


def _call(data: jax.Array, ids: jax.Array, *, segments: int, operation: str) -> jax.Array:
    variant = built_in_variant(data.dtype.name, operation)
    library = _loaded(variant, INDEX_TYPES[ids.dtype.name])
    result = jax.ShapeDtypeStruct((segments, *data.shape[1:]), data.dtype)
    return jax.ffi.ffi_call(_TARGET, result)(data, ids, library=library)


@cache
def _loaded(variant: Variant, integer: str) -> str:
    """Gives the library's path, by which the handler finds it."""
    _register()
    device = jax.local_devices(backend="cuda")[0].local_hardware_id
    path = str(scatter_path(variant, Form(integer), architecture_of(device)))
    ctypes.CDLL(path)
    return path


@cache
def _register() -> None:
    handler = getattr(ctypes.CDLL(str(xla_path())), _TARGET)
    jax.ffi.register_ffi_target(_TARGET, jax.ffi.pycapsule(handler), platform="CUDA")


def _shape(data: Any, ids: Any, *, segments: int, operation: str) -> Any:
    return jax.core.ShapedArray((segments, *data.shape[1:]), data.dtype)


def _tangent(tangent: jax.Array, data: jax.Array, ids: jax.Array, **options: Any) -> jax.Array:
    return _PRIMITIVE.bind(tangent, ids, **options)


def _transposed(cotangent: Any, data: Any, ids: jax.Array, *, segments: int, **_: Any) -> Any:
    if isinstance(cotangent, ad.Zero) or segments == 0:
        return None, None
    # A negative index would count from the end.
    rows = jnp.where(ids < 0, segments, ids)
    return jnp.take(cotangent, rows, axis=0, mode="fill", fill_value=0), None


def _batched(
    arguments: tuple[jax.Array, jax.Array], axes: tuple[int | None, int | None], *, segments: int,
    operation: str,
) -> tuple[jax.Array, int]:  # fmt: skip
    (data, ids), (data_axis, ids_axis) = arguments, axes
    if ids_axis is None:
        # The batch becomes a part of each row.
        rows = jnp.moveaxis(data, data_axis, 1)
        return _PRIMITIVE.bind(rows, ids, segments=segments, operation=operation), 1
    ids = jnp.moveaxis(ids, ids_axis, 0)
    size = len(ids)
    if size * segments > jnp.iinfo(ids.dtype).max:
        raise ValueError(f"{size} times {segments} segments need `segment_ids` of int64")
    data = batching.bdim_at_front(data, data_axis, size)
    starts = jnp.arange(size, dtype=ids.dtype)[:, None] * segments
    flat = jnp.where((ids >= 0) & (ids < segments), ids + starts, -1).reshape(-1)
    rows = data.reshape(flat.size, *data.shape[2:])
    sums = _PRIMITIVE.bind(rows, flat, segments=size * segments, operation=operation)
    return sums.reshape(size, segments, *sums.shape[1:]), 0


_PRIMITIVE = Primitive(_TARGET)
_PRIMITIVE.def_impl(_call)
_PRIMITIVE.def_abstract_eval(_shape)
mlir.register_lowering(_PRIMITIVE, mlir.lower_fun(_call, multiple_results=False), platform="cuda")
ad.defjvp(_PRIMITIVE, _tangent, None)
ad.primitive_transposes[_PRIMITIVE] = _transposed
batching.primitive_batchers[_PRIMITIVE] = _batched
