"""PyTorch's own operators under `enabled()`, against themselves without it."""

import itertools
import math
import subprocess
import sys

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_map_only

from arrays import DEVICE, HAS_GPU
from generator.binding.library import Library
from generator.torch import disable, enable, enabled, policy, switch
from support import ROOT

NAMES = ("index_add", "index_reduce", "scatter_add", "scatter_reduce", "index_put", "bincount")
OPS = [op for op in op_db if op.name in (*NAMES, "nn.functional.embedding")]
# Each library takes the simulator some seconds to build, so it has one dtype of each kind.
SIMULATED = (torch.float32, torch.int64, torch.bool, torch.complex64)
CASES = [
    pytest.param(op, dtype, id=f"{op.formatted_name}-{dtype}")
    for op in OPS
    for dtype in sorted(op.supported_dtypes("cuda"), key=str)
    if HAS_GPU or (dtype in SIMULATED and dtype in op.supported_dtypes("cpu"))
]


@pytest.fixture(autouse=True)
def launches(monkeypatch):
    """cusmith serves calls of any size. Gives a list that grows with each of its launches."""
    torch.manual_seed(0)
    seen, run = [], Library.run
    monkeypatch.setattr(Library, "run", lambda *given: seen.append(run(*given)))
    for name in ("LEAST_FOR_BINCOUNT", "LEAST_FOR_EMBEDDINGS"):
        monkeypatch.setattr(policy, name, 0)
    for name in ("is_long", "is_faster"):
        monkeypatch.setattr(policy, name, lambda *_: True)
    monkeypatch.setattr(switch, "DISPATCH_KEY", DEVICE.upper())
    yield seen
    disable()
    torch.use_deterministic_algorithms(False)


def ints(high, *shape, low=0):
    return torch.randint(low, high, shape, device=DEVICE)


def whole(*shape):
    return ints(5, *shape, low=-4).float()


def outcome(op, sample, in_place, wide=False):
    """The embedding's is its gradient. Narrow floats may go through f32, which rounds once."""
    given, dtype = (sample.input, sample.args, sample.kwargs), sample.input.dtype
    if wide and dtype in (torch.float16, torch.bfloat16):
        given = tree_map_only(torch.Tensor, lambda x: x.float() if x.dtype == dtype else x, given)
    table, arguments, keywords = given
    if op.name == "nn.functional.embedding":
        table = table.detach().clone().requires_grad_()
        rows = op(table, *arguments, **keywords)
        slopes = torch.arange(rows.numel(), device=DEVICE).view(rows.shape) % 7
        return torch.autograd.grad(rows, table, slopes.to(rows.dtype))[0].to_dense().to(dtype)
    if in_place:
        table = torch.empty_strided(
            table.shape, table.stride(), dtype=table.dtype, device=DEVICE
        ).copy_(table)
    result = (op.inplace_variant if in_place else op)(table, *arguments, **keywords)
    assert result is table or not in_place
    return result if op.name == "bincount" else result.to(dtype)


@pytest.mark.parametrize(("op", "dtype"), CASES)
def test_pytorchs_own_samples(op, dtype, launches, record_property):
    counts = {"samples": 0, "calls": 0, "served": 0}
    for sample in op.sample_inputs(DEVICE, dtype):
        if sample.kwargs.get("sparse"):
            continue
        counts["samples"] += 1
        forms = itertools.product(
            (sample, sample.noncontiguous()), {False, bool(op.inplace_variant)}
        )
        for (each, in_place), exact in itertools.product(forms, (False, True)):
            # These stay PyTorch's, whose deterministic mode refuses all or some of the samples.
            if exact and (op.variant_test_name == "prod" or dtype == torch.complex32):
                continue
            torch.use_deterministic_algorithms(False)
            expected, before = outcome(op, each, in_place), len(launches)
            rounded_once = outcome(op, each, in_place, wide=True)
            torch.use_deterministic_algorithms(exact, warn_only=True)
            with enabled():
                found = outcome(op, each, in_place)
            served = len(launches) > before
            if dtype in (torch.float16, torch.bfloat16):
                reference = rounded_once if served else expected
                torch.testing.assert_close(
                    found, reference, rtol=3e-2, atol=3e-2 if served else 0.5
                )
            else:
                torch.testing.assert_close(found, expected, rtol=1e-5, atol=1e-4)
            counts["calls"] += 1
            counts["served"] += served
    for name, count in counts.items():
        record_property(name, count)
    assert counts["served"] > 0 or dtype == torch.complex32


@pytest.mark.parametrize(
    "op", [op for op in OPS if op.error_inputs_func], ids=lambda op: op.formatted_name
)
def test_pytorchs_own_errors(op):
    for mistake in op.error_inputs(torch.device(DEVICE, 0) if HAS_GPU else DEVICE):
        sample = mistake.sample_input
        if "out of bounds" in mistake.error_regex and not HAS_GPU:
            continue  # On a GPU, that stops the kernel.
        with enabled(), pytest.raises(mistake.error_type, match=mistake.error_regex):
            op(sample.input, *sample.args, **sample.kwargs)


def assert_served_alike(launches, call, table):
    for exact in (False, True):
        torch.use_deterministic_algorithms(False)
        expected, before = call(table.clone()), len(launches)
        torch.use_deterministic_algorithms(exact)
        with enabled():
            found = call(table.clone())
        torch.testing.assert_close(found, expected, check_stride=True)
        assert len(launches) > before


@pytest.mark.parametrize("dim", [0, 1, 2, -1])
@pytest.mark.parametrize("expanded", [(), (0,), (2,), (1, 2), (0, 1), (0, 1, 2)])
@pytest.mark.parametrize(
    ("reduce", "include_self"), [("sum", True), ("mean", False), ("amax", False)]
)
def test_any_dim_with_expanded_and_strided_tensors(launches, dim, expanded, reduce, include_self):
    shape = [3, 4, 5]
    shape[dim] = 40
    index = ints(4, *(1 if axis in expanded else size for axis, size in enumerate(shape))).expand(
        shape
    )
    source = whole(41, 41, 41).permute(2, 0, 1)
    table = whole(6, 5, 4).permute(2, 1, 0)
    for name in ("scatter_reduce", "scatter_reduce_"):
        assert_served_alike(
            launches,
            lambda t, name=name: getattr(t, name)(
                dim, index, source, reduce, include_self=include_self
            ),
            table,
        )


@pytest.mark.parametrize("dim", [0, 1, 2])
def test_slices_along_any_dim(launches, dim):
    shape = [4, 5, 6]
    shape[dim] = 30
    index, source = ints(4, 60).int()[::2], whole(*shape)
    assert_served_alike(launches, lambda t: t.index_add_(dim, index, source), whole(4, 5, 6))
    assert_served_alike(
        launches, lambda t: t.index_reduce(dim, index, source, "mean"), whole(4, 5, 6)
    )


def test_an_expanded_index_is_rows(monkeypatch):
    widths = []
    monkeypatch.setattr(Library, "run", lambda *given: widths.append(given[5:8]))
    with enabled():
        whole(9, 4, 8).scatter_add_(0, ints(9, 30, 1, 1).expand(30, 4, 8), whole(30, 4, 8))
    assert widths == [(9, 30, 32)]


KEYS = {
    "negative": lambda: (ints(4, 50, low=-4),),
    "the last axis": lambda: (..., ints(6, 3, 9, low=-6)),
    "adjacent": lambda: (slice(None), ints(5, 7, 1, low=-5), ints(6, 9).int()),
    "apart": lambda: (ints(4, 20), slice(None), ints(6, 20, low=-6)),
    "a mask": lambda: (ints(2, 4, 5).bool(),),
    "a mask and an index on the host": lambda: (
        ints(4, 3, 1).cpu(),
        torch.arange(5, device=DEVICE) > 1,
    ),
}


@pytest.mark.parametrize("key", KEYS)
def test_the_gradient_of_indexing(launches, key):
    key = KEYS[key]()
    slopes = whole(*whole(4, 5, 6)[key].shape)
    gradient = lambda t: torch.autograd.grad(t.requires_grad_()[key], t, slopes)[0]  # noqa: E731
    assert_served_alike(launches, gradient, whole(4, 5, 6))


def test_every_sum_is_exact_in_deterministic_mode():
    values, index = torch.tensor([2.0**60, 1, -(2.0**60)] * 3, device=DEVICE), ints(1, 9)
    zero = torch.zeros(1, device=DEVICE)
    table = torch.zeros(1, 1, device=DEVICE, requires_grad=True)
    torch.use_deterministic_algorithms(True)
    with enabled():
        sums = [
            zero.index_add(0, index, values),
            zero.clone().index_add_(0, index, values / 2, alpha=2),
            zero.scatter_add(0, index, values),
            zero.scatter_reduce(0, index, values, "sum"),
            zero.index_put((index,), values, accumulate=True),
            index.bincount(values),
            zero.index_reduce(0, index, values, "mean") * 10,
            *torch.autograd.grad(torch.embedding(table, index), table, values[:, None]),
        ]
        if HAS_GPU:
            sums += [torch.index_add(zero, 0, index, values, out=zero.clone())]
            sums += [torch.scatter_add(zero, 0, index, values, out=zero.clone())]
    assert [each.item() for each in sums] == [3] * len(sums)


MISTAKES = {
    "another dtype": lambda t, i: t.index_add_(0, i, t[:3].double()),
    "a float index": lambda t, i: t.scatter_add_(0, i.float()[:, None], t.clone()),
    "a dim out of range": lambda t, i: t.index_add_(2, i, t[:3].clone()),
    "a short source": lambda t, i: t.scatter_add_(0, i[:, None], t[:2].clone()),
    "a wide index": lambda t, i: t.scatter_add(0, i[:, None].expand(3, 5), whole(3, 5)),
    "an overlap": lambda t, i: t.index_add_(0, i, t[1:]),
    "an expanded table": lambda t, i: t[:1].expand(4, 2).index_add_(0, i, whole(3, 2)),
    "a sum by index_reduce": lambda t, i: t.index_reduce_(0, i, whole(3, 2), "sum"),
    "an unknown reduction": lambda t, i: t.scatter_reduce_(0, i[:, None], whole(3, 1), "median"),
    "values that don't broadcast": lambda t, i: t.index_put_((i,), whole(3, 3), True),
    "indices that don't broadcast": lambda t, i: t.index_put_((i, i[:2]), whole(1), True),
    "too many indices": lambda t, i: t.index_put_((i, i, i), whole(1), True),
    "a negative count": lambda t, i: (i - 1).bincount(),
    "too few weights": lambda t, i: i.bincount(t[0]),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_pytorchs_error_and_changes_nothing(mistake):
    table, index = torch.ones(4, 2, device=DEVICE), torch.tensor([0, 1, 0], device=DEVICE)
    with pytest.raises((RuntimeError, IndexError)) as theirs:
        MISTAKES[mistake](table, index)
    with enabled(), pytest.raises(theirs.type) as ours:
        MISTAKES[mistake](table, index)
    assert str(ours.value) == str(theirs.value)
    assert (table == 1).all()


def test_gradients_and_versions_are_pytorchs(launches):
    index, source = ints(4, 9), whole(9, 2).double().requires_grad_()
    with enabled():
        assert torch.autograd.gradcheck(
            lambda x: x[:4].index_add(0, index, x)[index], source, check_forward_ad=True
        )
        table = whole(4, 2)
        table.index_add_(0, index, source.float())
    assert table._version == 1
    assert launches


@pytest.mark.parametrize(
    ("reduce", "shape", "dim", "count", "is_served"),
    [
        ("sum", (100,), 0, 1000, False),
        ("sum", (100,), 0, 200_000, True),
        ("sum", (100_000,), 0, 200_000, False),
        ("sum", (100_000,), 0, 3_000_000, True),
        ("sum", (8, 100), 0, 20_000, False),
        ("sum", (100, 8), 1, 20_000, True),
        ("sum", (100, 8), -1, 20_000, True),
        ("amax", (100, 8), 0, 500, False),
        ("amax", (100, 8), 0, 2000, True),
        ("amax", (2000, 8), 0, 2000, False),
    ],
)
def test_small_and_uncrowded_calls_are_handed_back(
    monkeypatch, reduce, shape, dim, count, is_served
):
    monkeypatch.undo()
    seen = []
    monkeypatch.setattr(Library, "run", lambda *given: seen.append(given[6]))
    monkeypatch.setattr(switch, "DISPATCH_KEY", DEVICE.upper())
    table, index = whole(*shape), ints(shape[dim], count)
    source = table.index_select(dim, index)
    with enabled():
        if reduce == "sum":
            table.index_add_(dim, index, source)
        else:
            table.index_reduce_(dim, index, source, reduce)
    updates = count * math.prod(shape[:dim])
    assert seen == ([updates] if is_served else [])


def test_the_switch_nests(launches):
    def is_on():
        before = len(launches)
        whole(4).index_add_(0, ints(4, 9), whole(9))
        return len(launches) > before

    with enabled():
        with enabled():
            assert is_on()
        assert is_on()
    assert not is_on()
    enable()
    enable()
    assert is_on()
    disable()
    assert not is_on()


@pytest.mark.gpu
@pytest.mark.parametrize("call", ["index_add_(0, i, x[:1])", "index_add_(1, i, x[:, :1])"])
def test_an_index_out_of_range_stops_the_kernel(call):
    script = f"""import torch, generator.torch
torch.use_deterministic_algorithms(True); generator.torch.enable()
x, i = torch.ones(3, 3).cuda(), torch.tensor([3]).cuda()
x.clone().{call}.cpu()"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode != 0
    assert "index 3, size 3" in done.stderr
