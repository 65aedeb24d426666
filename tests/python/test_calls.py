"""cusmith.scatter and cusmith.plan, on each framework's arrays, against NumPy."""

import copy
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest

import generator as cusmith
from arrays import FRAMEWORKS, HAS_GPU, to_device, to_host
from generator.binding.frameworks import framework_of
from generator.binding.library import Library
from own_config import write_config
from tiers import sampled

CELLS, COUNT = 37, 700
rng = np.random.default_rng(0)


@pytest.fixture(params=FRAMEWORKS)
def put(request):
    return partial(to_device, request.param)


def whole(*shape, dtype="float32"):
    """Whole numbers add up alike in any order."""
    return rng.integers(-4, 5, shape).astype(dtype)


def drawn(rows=CELLS, dtype="int64"):
    return rng.integers(0, rows, COUNT).astype(dtype)


def added(table, index, values):
    table = table.copy()
    np.add.at(table, index, values)
    return table


@pytest.mark.parametrize("row", [(), (8,), (3, 5), (0,)])
def test_rows_are_the_trailing_axes(put, row):
    table, index, values = whole(CELLS, *row), drawn(), whole(COUNT, *row)
    out = put(table)
    assert cusmith.scatter(out, put(index), put(values), "sum") is None
    np.testing.assert_array_equal(to_host(out), added(table, index, values))


def test_an_index_may_have_several_axes_or_no_element(put):
    table, index, values = whole(CELLS, 2), drawn().reshape(7, -1), whole(7, COUNT // 7, 2)
    out = put(table)
    cusmith.scatter(out, put(index), put(values))
    cusmith.scatter(out, put(index[:0]), put(values[:0]))
    np.testing.assert_array_equal(to_host(out), added(table, index, values))


@pytest.mark.parametrize(
    ("initial", "expected"),
    [("included", [9, 5, 6]), ("replaced", [4, 5, 1]), ("ignored", [4, 0, 1])],
)
def test_the_old_values_and_skipping(put, initial, expected):
    out, index = put(np.float32([5, 5, 5])), put([0, 2, -1, 0, 3])
    values = put(np.float32([1, 1, 7, 3, 7]))
    cusmith.scatter(out, index, values, initial=initial, skip_out_of_range=True)
    assert to_host(out).tolist() == expected


@pytest.mark.release
@pytest.mark.parametrize(
    ("dtype", "operation", "function"),
    [
        ("float16", "amax", np.maximum),
        ("float64", "exact_sum", np.add),
        ("uint8", "xor", np.bitwise_xor),
        ("int32", "min", np.minimum),
        ("bool", "or", np.logical_or),
        ("complex64", "add", np.add),
    ],
)
def test_other_types_and_operations(put, dtype, operation, function):
    table, index, values = (
        whole(CELLS, 3, dtype=dtype),
        drawn(dtype="int32"),
        whole(COUNT, 3, dtype=dtype),
    )
    out = put(table)
    cusmith.scatter(out, put(index), put(values), operation)
    function.at(table, index, values)
    np.testing.assert_array_equal(to_host(out), table)


@pytest.mark.parametrize(("dtype", "number"), sampled([("int64", -(2**40)), ("float32", 0.25)]))
def test_a_constant(put, dtype, number):
    table, index = whole(CELLS, dtype=dtype), drawn()
    out = put(table)
    cusmith.scatter(out, put(index), number)
    np.testing.assert_array_equal(to_host(out), added(table, index, number))


@pytest.mark.parametrize(
    ("grouping", "gathers", "weighs"),
    sampled(
        [(g, a, b) for g in ("index", "plan", "offsets") for a in (0, 1) for b in (0, 1)],
        ("plan", 1, 1),
        ("offsets", 1, 1),
    ),
)
def test_plans_gathered_rows_and_weights(put, grouping, gathers, weighs):
    # One row is long enough to be split.
    index = np.where(rng.random(COUNT) < 0.6, 3, drawn())
    if grouping == "offsets":
        index.sort()
    source, weight = drawn(50), whole(COUNT)
    table, x = whole(CELLS, 4), whole(50 if gathers else COUNT, 4)
    by = {
        "index": lambda: put(index),
        "plan": lambda: cusmith.plan(put(index), CELLS),
        "offsets": lambda: cusmith.plan(offsets=put(np.searchsorted(index, range(CELLS + 1)))),
    }[grouping]()
    terms = (x[source] if gathers else x) * (weight[:, None] if weighs else 1)
    # Later calls know more about a plan than its first.
    for _ in range(3):
        out = put(table)
        options = {
            "gather": put(source) if gathers else None,
            "weight": put(weight) if weighs else None,
        }
        cusmith.scatter(out, by, put(x), **options)
        np.testing.assert_array_equal(to_host(out), added(table, index, terms))


def test_your_own_struct_is_the_last_axis_and_an_edit_rebuilds_it(put, tmp_path):
    for folder, step, count in (("a", "+", 3), ("b", "|", 1)):
        out = put(np.int32([[5, 5, 1], [0, 0, 0]]))
        values = put(np.int32([[2, 3, 1], [4, 9, 1]]))
        cusmith.scatter(
            out, put([0, 0]), values, "join", config=write_config(tmp_path / folder, step)
        )
        assert to_host(out).tolist() == [[2, 9, count], [0, 0, 0]]


@pytest.mark.release
def test_your_own_operation_wins_and_type_picks_among_aggregates(put, tmp_path):
    config, index = write_config(tmp_path), put([0, 0])
    out = put([1.0])
    cusmith.scatter(out, index, put([-3.0, 2.0]), "add", config=config)
    assert to_host(out).tolist() == [-3]
    for type_, expected in (("summary", [4, 7]), ("bounds", [1, 7])):
        out, values = put(np.float32([[9, 9]])), put(np.float32([[1, 7], [3, 2]]))
        cusmith.scatter(out, index, values, "merge", config=config, type=type_, initial="ignored")
        assert to_host(out).tolist() == [expected]


F, I = np.float32, np.int64  # noqa: E741
MISTAKES = {
    "values has another dtype": (
        {"values": np.ones((3, 2))},
        TypeError,
        "float64, but `out` has float32",
    ),
    "a row is too long": (
        {"values": np.ones((3, 3), F)},
        ValueError,
        r"shape \(3, 2\), not \(3, 3\)",
    ),
    "a row is missing": ({"values": np.ones((2, 2), F)}, ValueError, "must have the shape"),
    "a float index": ({"index": np.ones(3, F)}, TypeError, "`index` must have integers"),
    "a mask": ({"index": np.ones(3, bool)}, TypeError, "`index` must have integers"),
    "a list": ({"index": [0, 1, 2]}, TypeError, "with DLPack, not list"),
    "an array on the host": ({"values": memoryview(b"")}, TypeError, "with DLPack"),
    "a misspelt operation": ({"operation": "maximun"}, ValueError, "unknown operation 'maximun'"),
    "an operation that floats lack": ({"operation": "xor"}, TypeError, "no scatter by 'xor'"),
    "positions": ({"operation": "arg_max"}, TypeError, "no scatter by 'arg_max'"),
    "a misspelt initial": ({"initial": "zero"}, ValueError, "'included', 'replaced', 'ignored'"),
    "too few weights": ({"weight": np.ones(2, F)}, ValueError, "`weight` must have the shape"),
    "wide weights": ({"weight": np.ones(3)}, TypeError, "takes f32 weights, but these are f64"),
    "too many gathered": ({"gather": np.zeros(4, I)}, ValueError, "`gather` must have the shape"),
    "a weighted number": ({"values": 1, "weight": np.ones(3, F)}, TypeError, "not a number"),
    "a fraction for integers": (
        {"out": np.ones((4, 2), I), "values": 0.5},
        TypeError,
        "an integer",
    ),
    "too large a number": ({"out": np.ones(4, np.int8), "values": 128}, OverflowError, "i8 can't"),
    "no rows": ({"out": np.array(1, F)}, ValueError, "an axis for its rows"),
    "a type without a config": ({"type": "span"}, TypeError, "pass `config` too"),
    "a struct of another size": (
        {"config": True, "operation": "join"},
        TypeError,
        "4 or 8 bytes; span has 12",
    ),
    "two structs that fit": (
        {"config": True, "operation": "merge"},
        TypeError,
        "name one by `type`",
    ),
    "a bad config": ({"config": {"scater": []}}, cusmith.ConfigError, "did you mean 'scatter'"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_raises_and_changes_nothing(put, mistake, tmp_path):
    changes, error, words = MISTAKES[mistake]
    given = {
        "out": np.ones((4, 2), F),
        "index": I([0, 1, 2]),
        "values": np.ones((3, 2), F),
    } | changes
    given = {
        key: put(each) if isinstance(each, np.ndarray) else each for key, each in given.items()
    }
    if given.get("config") is True:
        given["config"] = write_config(tmp_path)
    with pytest.raises(error, match=words):
        cusmith.scatter(**given)
    assert (to_host(given["out"]) == 1).all()


def test_an_array_in_the_hosts_memory_is_refused(put):
    with pytest.raises(ValueError, match="`index` must be on a CUDA device"):
        cusmith.scatter(put(F([1])), I([0]), put(F([1])))


def test_an_overlap_raises_and_changes_nothing(put):
    memory = put(np.ones(6, F))
    with pytest.raises(ValueError, match="overlaps an input"):
        cusmith.scatter(memory[:4], put([0, 1, 2]), memory[3:])
    assert (to_host(memory) == 1).all()
    cusmith.scatter(memory[:3], put([0, 0, 2]), memory[3:])
    assert to_host(memory).tolist() == [3, 1, 2, 1, 1, 1]


def test_a_plans_mistakes(put):
    index = put([0, 1, 1])
    for call in (lambda: cusmith.plan(index), lambda: cusmith.plan(index, 2, offsets=index)):
        with pytest.raises(TypeError, match=r"call plan\(index, cells\)"):
            call()
    with pytest.raises(ValueError, match="a plan has 0 to"):
        cusmith.plan(index, -1)
    with pytest.raises(ValueError, match="one more element"):
        cusmith.plan(offsets=index, cells=3)
    plan = cusmith.plan(index, 2)
    with pytest.raises(ValueError, match="for 2 rows, but `out` has 3"):
        cusmith.scatter(put(np.ones(3, F)), plan, put(np.ones(3, F)))
    with pytest.raises(TypeError, match="can't be copied"):
        copy.deepcopy(plan)


def test_strides_that_cannot_be_copied_are_refused():
    out, index = to_device("DLPack", np.ones(8, F)), to_device("DLPack", [0])
    with pytest.raises(ValueError, match="`out` must be contiguous"):
        cusmith.scatter(out[::2], index, 1)


@pytest.mark.parametrize("framework", FRAMEWORKS[1:])
def test_strides_and_narrow_indices_are_copied(framework):
    put = partial(to_device, framework)
    table, index, values = whole(4, CELLS), drawn(dtype="uint8").repeat(2), whole(4, COUNT)
    out = put(table)
    cusmith.scatter(out.T, put(index)[::2], put(values).T)
    np.testing.assert_array_equal(to_host(out).T, added(table.T, index[::2], values.T))


@pytest.mark.release
def test_a_repeated_call_of_pytorchs_is_checked_as_the_first(monkeypatch):
    put = partial(to_device, "PyTorch")
    out, index, values = put(np.zeros((3, 2), F)), put([2, 2, 9]), put(np.ones((3, 2), F))
    cusmith.scatter(out, index, values, skip_out_of_range=True)
    with monkeypatch.context() as patch:
        patch.delattr(Library, "run")
        cusmith.scatter(out[1:], index[:1] - 2, values[1:2])
    cusmith.scatter(out, index[:2], values[:2].T)
    cusmith.scatter(out, index[:1], values[:1]._neg_view())
    for wrong in (values, values[:2, :1], values[:2, 0], values[0, 0]):
        with pytest.raises(ValueError, match="must have the shape"):
            cusmith.scatter(out, index[:2], wrong)
    with pytest.raises(ValueError, match="overlaps"):
        cusmith.scatter(out, index[:2], out[:2])
    if HAS_GPU:
        with pytest.raises(ValueError, match="must be on a CUDA device"):
            cusmith.scatter(out, index[:2], values[:2].cpu())
    assert to_host(out).tolist() == [[0, 0], [1, 1], [3, 3]]


@pytest.mark.release
def test_a_repeated_call_takes_its_scratch_the_short_way(monkeypatch):
    put = partial(to_device, "PyTorch")
    cells = 300_000
    index = rng.integers(0, cells, 20000)
    arrays = put(np.zeros(cells, F)), put(index), put(np.ones(len(index), F))
    cusmith.scatter(*arrays, "exact_sum")
    framework = framework_of(type(arrays[0]))
    monkeypatch.setattr(framework, "scratch", Mock(wraps=framework.scratch))
    monkeypatch.delattr(Library, "run")
    cusmith.scatter(*arrays, "exact_sum")
    framework.scratch.assert_called_once()
    np.testing.assert_array_equal(to_host(arrays[0]), 2 * np.bincount(index, minlength=cells))


@pytest.mark.gpu
@pytest.mark.parametrize("operation", ["add", "exact_sum"])
def test_a_large_call_takes_scratch_on_the_current_stream(operation):
    import cupy
    import torch

    index = rng.integers(0, 1 << 22, 1 << 24)
    expected = np.bincount(index, minlength=1 << 22)
    for make, stream in (
        (torch, torch.cuda.stream(torch.cuda.Stream())),
        (cupy, cupy.cuda.Stream(non_blocking=True)),
    ):
        put = partial(to_device, "CuPy" if make is cupy else "PyTorch")
        with stream:
            out, places, values = put(np.zeros(1 << 22, F)), put(index), put(np.zeros(1 << 24, F))
            # On another stream, the scatter would overtake these.
            for _ in range(64):
                values += 1 / 64
            cusmith.scatter(out, places, values, operation)
            np.testing.assert_array_equal(to_host(out), expected)


@pytest.mark.gpu
def test_frameworks_mix_and_cupy_has_structs(tmp_path):
    import cupy

    for one, other in (("CuPy", "PyTorch"), ("PyTorch", "CuPy"), ("DLPack", "PyTorch")):
        out = to_device(one, F([0, 0]))
        cusmith.scatter(out, to_device(other, [1, 1]), to_device(other, F([2, 3])))
        assert to_host(out).tolist() == [0, 5]
    span = np.dtype([("low", "i4"), ("high", "i4"), ("count", "i4")])
    out, values = (cupy.asarray(np.int32(x)).view(span).ravel() for x in ([[5, 5, 1]], [[2, 3, 1]]))
    cusmith.scatter(out, cupy.asarray([0]), values, "join", config=write_config(tmp_path))
    assert out.view("int32").tolist() == [2, 5, 2]
