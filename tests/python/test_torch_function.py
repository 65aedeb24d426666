"""cusmith.torch.scatter: its values, its derivatives, and PyTorch's transforms of it."""

from functools import partial

import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck

import generator as cusmith
from arrays import DEVICE
from generator.torch import scatter
from own_config import write_config

tensor = partial(torch.tensor, device=DEVICE)
CELLS, ROWS = 5, 4
# Row 3 gets nothing.
INDEX, SOURCE = [0, 4, 1, 0, 2, 4, 0], [3, 0, 1, 1, 2, 3, 0]
FOLDS = {
    "add": torch.sum,
    "mean": torch.mean,
    "max": torch.amax,
    "min": torch.amin,
    "mul": torch.prod,
    "logsumexp": torch.logsumexp,
    "absmax": lambda terms, dim: terms.abs().amax(dim),
}


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)
    yield
    torch.use_deterministic_algorithms(False)


def randn(*shape, dtype=torch.float64):
    return torch.randn(shape, dtype=dtype, device=DEVICE, requires_grad=True)


def folded(values, index, cells, operation, gather=None, weight=None, initial="replaced"):
    rows = [[values.new_zeros(values.shape[1:])] * (initial == "included") for _ in range(cells)]
    for i, row in enumerate(index):
        source = i if gather is None else gather[i]
        if 0 <= row < cells and 0 <= source < len(values):
            rows[row].append(values[source] * (1 if weight is None else weight[i]))
    fold, zero = FOLDS[operation], values.new_zeros(values.shape[1:])
    return torch.stack([fold(torch.stack(terms), 0) if terms else zero for terms in rows])


def check_derivatives(function, *inputs):
    # Atomics may add in another order each time.
    assert gradcheck(
        function, inputs, check_forward_ad=True, check_batched_grad=False, nondet_tol=1e-12
    )
    assert gradgradcheck(
        function, inputs, check_fwd_over_rev=True, nondet_tol=1e-12, fast_mode=True
    )


@pytest.mark.parametrize("operation", FOLDS)
@pytest.mark.parametrize("initial", ["replaced", "included"])
def test_values_and_derivatives(operation, initial):
    values, index = randn(len(INDEX), 2), tensor(INDEX)
    ours = partial(scatter, index=index, cells=CELLS, operation=operation, initial=initial)
    torch.testing.assert_close(
        ours(values), folded(values, INDEX, CELLS, operation, initial=initial)
    )
    check_derivatives(ours, values)


@pytest.mark.parametrize("operation", ["add", "mean", "max", "mul"])
@pytest.mark.parametrize("way", ["indices", "skipping", "a plan", "two plans", "offsets"])
def test_gathered_and_weighted_rows(operation, way):
    index, source = list(INDEX), list(SOURCE)
    skips = way in ("skipping", "a plan")
    if skips:
        index[1], index[2], source[3] = -1, CELLS, ROWS
    by, gather = tensor(index), tensor(source)
    if "plan" in way:
        by = cusmith.plan(by, CELLS, skip_out_of_range=skips)
    if way == "two plans":
        gather = cusmith.plan(gather, ROWS)
    if way == "offsets":
        index = [-1, 0, 0, 2, 2, 4, -1]
        by = cusmith.plan(offsets=tensor([1, 3, 3, 5, 5, 6]), count=7)
        assert by.index.tolist() == index

    def ours(x, weight):
        return scatter(
            x, by, CELLS, operation, gather=gather, weight=weight, skip_out_of_range=skips
        )

    x, weight = randn(ROWS, 2), randn(len(index))
    torch.testing.assert_close(ours(x, weight), folded(x, index, CELLS, operation, source, weight))
    check_derivatives(ours, x, weight)


def test_complex_values_and_weights():
    x, weight = randn(ROWS, dtype=torch.complex128), randn(len(INDEX), dtype=torch.complex128)
    for exact in (False, True):

        def ours(x, weight, exact=exact):
            return scatter(
                x, tensor(INDEX), CELLS, gather=tensor(SOURCE), weight=weight, exact=exact
            )

        torch.testing.assert_close(ours(x, weight), folded(x, INDEX, CELLS, "add", SOURCE, weight))
        check_derivatives(ours, x, weight)


def test_products_with_zeros():
    values = tensor([0, 2, 3, 0, 0, 5, 0, 0, 0.0], dtype=torch.float64, requires_grad=True)
    index = tensor([0, 0, 0, 1, 1, 1, 2, 2, 2])
    check_derivatives(lambda each: scatter(each, index, 3, "prod"), values)


def test_ties_share_and_a_skipped_nan_reaches_nothing():
    values = tensor([2, 2, torch.nan, 1], dtype=torch.float64, requires_grad=True)
    weight = torch.ones_like(values, requires_grad=True)
    scatter(
        values, tensor([0, 0, -1, 0]), 1, "amax", weight=weight, skip_out_of_range=True
    ).backward()
    assert (values.grad.tolist(), weight.grad.tolist()) == ([0.5, 0.5, 0, 0], [1, 1, 0, 0])


def test_exact_follows_deterministic_mode():
    values, index = tensor([2.0**60, 1, -(2.0**60)] * 3), tensor([0] * 9)
    assert scatter(values, index, 1, exact=True).item() == 3
    assert scatter(values, index, 1, exact=False).item() != 3
    torch.use_deterministic_algorithms(True)
    assert scatter(values, index, 2).tolist() == [3, 0]
    assert scatter(values, index, 2, "mean").tolist() == [torch.tensor(1 / 3).item(), 0]
    assert scatter(tensor([6e4] * 9).half(), index, 1, "mean").item() == 6e4


def test_other_operations_repeat_their_bits_too():
    values = 1 + randn(3000, dtype=torch.float32).detach() / 64
    index = torch.randint(2, (3000,), device=DEVICE)
    runs = {tuple(scatter(values, index, 2, "mul", exact=True).tolist()) for _ in range(5)}
    assert len(runs) == 1
    expected = [values[index == row].double().prod().item() for row in (0, 1)]
    assert runs.pop() == pytest.approx(expected, rel=1e-4)


def test_an_operation_of_your_own_has_values_but_no_derivative(tmp_path):
    values = tensor([1, -3, 2.0], dtype=torch.float64, requires_grad=True)
    ours = partial(scatter, index=tensor([0, 0, 0]), cells=2, config=write_config(tmp_path))
    assert ours(values).tolist() == [-3, 0]
    with pytest.raises(NotImplementedError, match="'add' has no derivative"):
        ours(values).sum().backward()
    with pytest.raises(NotImplementedError, match="no derivative"):
        torch.func.jvp(ours, (values,), (values,))


def test_the_call_in_place_refuses_gradients_and_tells_autograd():
    out, index, values = tensor([1.0, 1]), tensor([0]), tensor([1.0], requires_grad=True)
    with pytest.raises(RuntimeError, match=r"use cusmith\.torch\.scatter"):
        cusmith.scatter(out, index, values)
    with torch.autograd.forward_ad.dual_level(), pytest.raises(RuntimeError, match="no gradients"):
        cusmith.scatter(out, index, torch.autograd.forward_ad.make_dual(out[:1] + 1, out[:1] + 1))
    loss = (values * out).sum()
    cusmith.scatter(out, index, values.detach())
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"index": [0, 1]}, TypeError),
        ({"index": torch.ones(2)}, TypeError),
        ({"cells": -1}, ValueError),
        ({"index": torch.zeros(1, 2).long()}, ValueError),
        ({"values": 1.0}, TypeError),
        ({"weight": torch.ones(2).double()}, TypeError),
        ({"operation": "median"}, ValueError),
        ({"initial": "zeros"}, ValueError),
        ({"values": torch.ones(3)}, ValueError),
    ],
)
def test_a_mistake_raises(changes, error):
    given = {"values": torch.ones(2), "index": torch.zeros(2).long(), "cells": 1} | changes
    with pytest.raises(error):
        scatter(
            **{
                key: each.to(DEVICE) if torch.is_tensor(each) else each
                for key, each in given.items()
            }
        )


@pytest.mark.parametrize(
    "batched", ["x", "index", "gather", "weight", "x gather", "x index gather weight"]
)
@pytest.mark.parametrize("operation", ["add", "max"])
def test_vmap_and_its_gradients(batched, operation):
    batches = {
        "x": randn(ROWS, 3, 2).detach(),
        "weight": randn(7, 3).detach(),
        "index": torch.randint(-1, CELLS + 1, (7, 3), device=DEVICE),
        "gather": torch.randint(-1, ROWS + 1, (7, 3), device=DEVICE),
    }

    def ours(x, weight, index, gather):
        return scatter(
            x, index, CELLS, operation, gather=gather, weight=weight, skip_out_of_range=True
        )

    def member(number):
        return [each[:, number * (name in batched.split())] for name, each in batches.items()]

    axes = tuple(1 if name in batched.split() else None for name in batches)
    given = [
        each if axis else each[:, 0] for each, axis in zip(batches.values(), axes, strict=True)
    ]
    for function in (ours, torch.func.grad(lambda *each: ours(*each).square().sum())):
        expected = torch.stack([function(*member(number)) for number in range(3)])
        torch.testing.assert_close(torch.vmap(function, axes)(*given), expected)


def test_jacobians_agree():
    values, index = randn(len(INDEX)).detach(), tensor(INDEX)
    expected = torch.func.hessian(lambda each: folded(each, INDEX, CELLS, "logsumexp").sum())(
        values
    )
    found = torch.func.hessian(lambda each: scatter(each, index, CELLS, "logsumexp").sum())(values)
    torch.testing.assert_close(found, expected)
    ones = torch.ones(3, device=DEVICE)
    _, tangent = torch.func.jvp(lambda each: scatter(each, tensor([0, 2, 0]), 3), (ones,), (ones,))
    assert tangent.tolist() == [2, 0, 1]


@pytest.mark.parametrize("operation", ["add", "mean", "max"])
# It copies its arguments, and only a GPU's allocator keeps the alignment that a plan needs.
@pytest.mark.parametrize("planned", [False, pytest.param(True, marks=pytest.mark.gpu)])
def test_opcheck(operation, planned):
    plan = cusmith.plan(tensor(INDEX), CELLS)
    by = (plan.index, plan.memory) if planned else (tensor(INDEX), None)
    others = (tensor(SOURCE), None, CELLS, operation, "replaced", False, None, "", "")
    results = torch.library.opcheck(
        torch.ops.cusmith.scatter, (randn(ROWS, 2), randn(7), *by, *others)
    )
    assert set(results.values()) == {"SUCCESS"}


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("planned", [False, True])
def test_compile_has_one_graph_for_all_plans(dynamic, planned):
    def layer(x, by, gather, weight):
        return scatter(x.sin(), by, CELLS, "mean", gather=gather, weight=weight).square().sum()

    torch.compiler.reset()
    compiled = torch.compile(layer, fullgraph=True, dynamic=dynamic)
    for number, index in enumerate((INDEX, INDEX[::-1])):
        by = cusmith.plan(tensor(index), CELLS) if planned else tensor(index)
        x, weight = randn(ROWS, 2), randn(7)
        with torch.compiler.set_stance("fail_on_recompile" if number else "default"):
            found, expected = (
                torch.autograd.grad(each(x, by, tensor(SOURCE), weight), (x, weight))
                for each in (compiled, layer)
            )
        torch.testing.assert_close(found, expected)


def test_compile_takes_a_configs_path(tmp_path):
    config, index = str(write_config(tmp_path)), tensor([0, 0])
    compiled = torch.compile(lambda x: scatter(x, index, 1, config=config), fullgraph=True)
    assert compiled(tensor([-3, 2], dtype=torch.float64)).item() == -3


def test_a_result_may_be_changed_in_place():
    for dtype, exact in ((torch.float64, True), (torch.float64, False), (torch.complex128, True)):
        values = randn(len(INDEX), dtype=dtype)
        scatter(values, tensor(INDEX), CELLS, exact=exact).mul_(2).sum().real.backward()
        assert values.grad.tolist() == [2] * len(INDEX)


def test_autocast():
    x, matrix, weight = (randn(*shape, dtype=torch.float32) for shape in ((ROWS, 8), (8, 8), (7,)))
    with torch.autocast(DEVICE, torch.bfloat16):
        hidden = x @ matrix
        narrow = scatter(hidden, tensor(INDEX), CELLS, gather=tensor(SOURCE), weight=weight)
        wide = scatter(x, tensor(INDEX), CELLS, gather=tensor(SOURCE), weight=weight.bfloat16())
    assert (narrow.dtype, wide.dtype) == (torch.bfloat16, torch.float32)
    expected = folded(hidden.float(), INDEX, CELLS, "add", SOURCE, weight)
    gradients = [
        torch.autograd.grad(y.sum(), (x, weight), retain_graph=True) for y in (narrow, expected)
    ]
    torch.testing.assert_close(narrow.float(), expected, rtol=1e-2, atol=1e-2)
    torch.testing.assert_close(*gradients, rtol=2e-2, atol=5e-2)


@pytest.mark.gpu
@pytest.mark.parametrize("way", ["an index", "exact", "a plan", "a plan built inside"])
def test_a_cuda_graph_follows_its_inputs(way):
    index = torch.randint(3000, (1 << 18,), device=DEVICE) // 7**2
    x = torch.zeros(3000, 16, device=DEVICE, requires_grad=True)
    source = torch.randint(3000, index.shape, device=DEVICE)
    plan = cusmith.plan(index, 3000)

    def step():
        by = cusmith.plan(index, 3000) if "inside" in way else plan if way == "a plan" else index
        y = scatter(x, by, 3000, gather=source, exact=way == "exact")
        return y.detach(), torch.autograd.grad(y, x, torch.ones_like(y))[0]

    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
    with torch.cuda.graph(graph, stream=stream):
        y, gradient = step()
    for _ in range(2):
        x.detach().random_(4)
        graph.replay()
        assert torch.equal(y, torch.zeros_like(x).index_add(0, index, x[source]))
        assert torch.equal(gradient[:, 0], source.bincount(minlength=3000).float())


@pytest.mark.gpu
def test_a_tensor_on_the_host_is_refused():
    with pytest.raises(ValueError, match="must be on a CUDA device"):
        scatter(torch.ones(1), torch.zeros(1).long(), 1)
