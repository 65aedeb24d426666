"""cusmith.jax.segment_sum against JAX's own."""

import os
from functools import partial

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.interpreters import mlir

import generator as cusmith
import generator.jax as binding
from arrays import HAS_GPU, Foreign
from generator.jax import segment_sum

rng = np.random.default_rng(0)


def through_the_simulator(data, ids, *, segments, operation):
    """XLA's handler needs a GPU, so without one a callback stands for it."""
    result = jax.ShapeDtypeStruct((segments, *data.shape[1:]), data.dtype)

    def call(data, ids):
        arrays = np.zeros(result.shape, result.dtype), np.array(ids), np.array(data)
        cusmith.scatter(*map(Foreign, arrays), operation, skip_out_of_range=True)
        return arrays[0]

    return jax.pure_callback(call, result, data, ids)


if not HAS_GPU:
    mlir.register_lowering(binding._PRIMITIVE, mlir.lower_fun(through_the_simulator, False), "cpu")


def whole(*shape, dtype="float32"):
    return jnp.asarray(rng.integers(-4, 5, shape), dtype)


def drawn(*shape):
    """Some are out of range at each end."""
    return jnp.asarray(rng.integers(-2, 9, shape))


def assert_same(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "dtype", ["float32", "int32", "complex64", pytest.param("bfloat16", marks=pytest.mark.gpu)]
)
@pytest.mark.parametrize(
    ("ids", "row"), [((50,), ()), ((50,), (3, 4)), ((5, 6), (2,)), ((0,), (2,))]
)
def test_values(exact, dtype, ids, row):
    data, ids = whole(*ids, *row, dtype=dtype), drawn(*ids)
    for segments in (7, 0):
        expected = jax.ops.segment_sum(data.reshape(ids.size, *row), ids.ravel(), segments)
        assert_same(segment_sum(data, ids, segments, exact), expected)


def test_an_exact_sum_and_the_default_number_of_segments():
    data = jnp.array([2.0**60, 1, -(2.0**60)] * 3)
    assert segment_sum(data, jnp.ones(9, "uint8"), exact=True).tolist() == [0, 3]


TRANSFORMS = {
    "jit": lambda f, ids: jax.jit(lambda x: f(x, ids[0])),
    "grad": lambda f, ids: jax.grad(lambda x: (f(x, ids[0]) ** 2).sum()),
    "jvp": lambda f, ids: lambda x: jax.jvp(lambda x: f(x, ids[0]), (x,), (x + 1,))[1],
    "hessian": lambda f, ids: jax.hessian(lambda x: (f(x, ids[0]) ** 2).sum()),
    "vmap of data": lambda f, ids: jax.vmap(lambda x: f(x, ids[0]), 1),
    "vmap of ids": lambda f, ids: lambda x: jax.vmap(lambda each: f(x, each))(ids),
    "vmap of both": lambda f, ids: lambda x: jax.vmap(f, (1, 0))(x, ids),
    "vmap of grad": lambda f, ids: (
        lambda x: jax.vmap(jax.grad(lambda *a: (f(*a) ** 2).sum()), (1, 0))(x, ids)
    ),
}


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_transforms(transform):
    data, ids = whole(12, 3), drawn(3, 12)
    found, expected = (
        TRANSFORMS[transform](partial(function, num_segments=7), ids)(data)
        for function in (segment_sum, jax.ops.segment_sum)
    )
    assert_same(found, expected)


def test_mistakes():
    data = whole(3)
    with pytest.raises(TypeError, match="must have integers"):
        segment_sum(data, data, 2)
    with pytest.raises(ValueError, match="must start with"):
        segment_sum(data, drawn(4), 2)
    with pytest.raises(TypeError, match="never change"):
        cusmith.scatter(data, drawn(3), data)


@pytest.mark.gpu
@pytest.mark.parametrize("exact", [False, True])
def test_a_large_sum_takes_scratch_from_xla(exact):
    data, ids = whole(1 << 24), jnp.asarray(rng.integers(0, 1 << 22, 1 << 24))
    assert_same(segment_sum(data, ids, 1 << 22, exact), jax.ops.segment_sum(data, ids, 1 << 22))
