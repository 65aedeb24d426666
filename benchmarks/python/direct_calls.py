"""cusmith's own calls: small ones, first ones, and those from CuPy and JAX."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import cusmith
import cusmith.torch
import torch

import indices
from timing import Way, print_times, race, require

_FIRST_CALL = """import time, torch, cusmith
out, index = torch.zeros(4, dtype=torch.{}).cuda(), torch.zeros(4).long().cuda()
values = out + 1
start = time.perf_counter()
{}
torch.cuda.synchronize()
print(time.perf_counter() - start)"""
_FIRST_CALLS = {
    "f32 add": ("float32", "cusmith.scatter(out, index, values)"),
    "bf16 mean": ("bfloat16", "cusmith.scatter(out, index, values, 'mean')"),
    "a plan": ("float32", "cusmith.plan(index, 4)"),
}


def small_calls(_: Path | None) -> None:
    for count, cells, row in ((1000, 100, ()), (5000, 2000, ()), (500, 200, (16,))):
        index = indices.drawn("uniform", count, cells).places
        out, values = torch.zeros(cells, *row).cuda(), torch.randn(count, *row).cuda()
        pattern = f"{count} × {values[0].numel()} into {cells}"  # noqa: RUF001
        in_place = {
            "cusmith": Way(partial(cusmith.scatter, out, index, values, "add")),
            "index_add_": Way(partial(out.index_add_, 0, index, values)),
        }
        race("Python small call", pattern, in_place)
        values.requires_grad_()
        with_gradients = {
            "cusmith": Way(partial(cusmith.torch.scatter, values, index, cells)),
            "index_add": Way(partial(_into_zeros, out.shape, index, values)),
        }
        race("Python small call with gradients", pattern, with_gradients)


def _into_zeros(shape: Any, index: Any, values: Any) -> Any:
    return values.new_zeros(shape).index_add_(0, index, values)


def first_calls(_: Path | None) -> None:
    for name, parts in _FIRST_CALLS.items():
        with tempfile.TemporaryDirectory() as cache:
            for work in ("Python first call", "Python first call of a later process"):
                printed = subprocess.check_output(
                    [sys.executable, "-c", _FIRST_CALL.format(*parts)],
                    env=os.environ | {"CUSMITH_CACHE_DIR": cache},
                )
                print_times(work, name, "cusmith", [float(printed)])


def other_frameworks(folder: Path | None) -> None:
    loads = [(each, width) for each in indices.real(folder) for width in (1, 32)]
    for number in range(12):
        width = indices.between(2, 300) if number % 2 else 1
        count = max(indices.between(1e4, 3e7) // width, 1)
        cells = indices.between(100, 1e7 / width)
        loads.append((indices.drawn(indices.ORDERS[number // 3], count, cells), width))
    for load, width in loads:
        values = torch.randn(len(load.places), *[width] * (width > 1), device="cuda") * 2
        pattern = f"{load.name}, rows of {width}"
        _with_cupy(pattern, load, values)
        _with_jax(pattern, load, values)


def _with_cupy(pattern: str, load: indices.Indices, terms: Any) -> None:
    import cupy

    index, values = cupy.from_dlpack(load.places), cupy.from_dlpack(terms)
    out, expected = (cupy.zeros((load.cells, *values.shape[1:]), "float32") for _ in range(2))
    cusmith.scatter(out, index, cupy.trunc(values))
    cupy.add.at(expected, index, cupy.trunc(values))
    require(bool((out == expected).all()), f"CuPy on {pattern}")
    ways = {
        "cusmith": Way(partial(cusmith.scatter, out, index, values)),
        "cusmith exact": Way(partial(cusmith.scatter, out, index, values, "exact_sum")),
        "cupy.add.at": Way(partial(cupy.add.at, out, index, values)),
    }
    race("CuPy", pattern, ways)


def _with_jax(pattern: str, load: indices.Indices, terms: Any) -> None:
    import cusmith.jax
    import jax

    def jitted(function: Any, options: dict[str, bool] | None = None, **named: bool) -> Any:
        fixed = partial(function, num_segments=load.cells, **named)
        return jax.jit(fixed, compiler_options=options)

    data, ids = jax.dlpack.from_dlpack(terms), jax.dlpack.from_dlpack(load.places.int())
    ours, theirs = cusmith.jax.segment_sum, jax.ops.segment_sum
    races = {
        "JAX": (jitted(ours), jitted(theirs)),
        "JAX deterministic": (
            jitted(ours, exact=True),
            jitted(theirs, {"xla_gpu_deterministic_ops": True}),
        ),
    }
    whole = jax.dlpack.from_dlpack(terms.trunc())
    for work, functions in races.items():
        # JAX's deterministic sum of rows can take seconds.
        if work != "JAX" and len(ids) > 1 << 17 and data.ndim > 1:
            continue
        found, expected = (jax.device_get(each(whole, ids)) for each in functions)
        require(bool((found == expected).all()), f"{work} on {pattern}")
        ways = (Way(lambda f=each: f(data, ids).block_until_ready()) for each in functions)  # type: ignore[misc]
        race(work, pattern, dict(zip(("cusmith", "jax.ops.segment_sum"), ways, strict=True)))
