"""Checks the operators, their gradients and their registration: python examples/pytorch/check.py"""

from functools import partial
from itertools import product

import torch
from scatter_op import in_place_operator, operator, scatter, scatter_
from torch.testing import assert_close


def check_against_pytorch(dtype: torch.dtype, reduce: str, exact: bool, row: list[int]) -> None:
    """Whole numbers sum exactly in doubles, and often tie for the maximum."""
    index = torch.randint(90, (5003,))
    out = torch.randint(-9, 10, (100, *row)).to(dtype).requires_grad_()
    source = torch.randint(-9, 10, (len(index), *row)).to(dtype).requires_grad_()
    spread = index.view(-1, *(1 for _ in row)).expand_as(source)
    expected = out.double().scatter_reduce(0, spread, source.double(), reduce).to(dtype)
    found = scatter(out, index, source, reduce, exact)
    assert_close(found, expected, rtol=0, atol=0)

    gradient = torch.randn_like(out)
    assert_close(*(torch.autograd.grad(y, (out, source), gradient) for y in (found, expected)))

    strided = torch.stack([out.detach()] * 2, dim=-1)[..., 0]
    scatter_(strided, index, source.detach(), reduce, exact)
    assert_close(strided, expected, rtol=0, atol=0)


def check_exactness() -> None:
    """Huge terms cancel, and leave one that a sum in doubles would have lost."""
    huge = torch.randn(50000) * 1e30
    terms = torch.cat([huge, -huge, torch.tensor([1e-30])])
    index = torch.zeros(len(terms), dtype=torch.int64)
    for _ in range(3):
        total = scatter(torch.zeros(1), index, terms[torch.randperm(len(terms))], "sum", True)
        assert_close(total, terms[-1:], rtol=0, atol=0)


def check_gradient_in_place() -> None:
    out, w = torch.zeros(3), torch.ones(3, requires_grad=True)
    scatter_(out, torch.tensor([0, 2, 0]), 10 * w, "sum")
    (out.sum() + w.sum()).backward()
    assert_close(w.grad, torch.full((3,), 11.0))


def check_forward_mode_is_refused() -> None:
    index, ones = torch.tensor([0, 2, 0]), torch.ones(3)
    for call in (scatter, scatter_):
        try:
            torch.func.jvp(partial(call, torch.zeros(3), index, reduce="sum"), (ones,), (ones,))
        except NotImplementedError:
            continue
        raise AssertionError(f"{call.__name__} dropped a tangent")


def check_deterministic_mode() -> None:
    index, terms = torch.randint(64, (1 << 20,)), torch.randn(1 << 20)
    exact = scatter(torch.zeros(64), index, terms, "sum", True)
    torch.use_deterministic_algorithms(True)
    for _ in range(10):
        assert_close(scatter(torch.zeros(64), index, terms, "sum"), exact, rtol=0, atol=0)
    torch.use_deterministic_algorithms(False)


def check_registration(reduce: str, exact: bool) -> None:
    out, source = torch.randint(9, (10, 3)).float(), torch.randint(9, (50, 3)).float()
    index = torch.randint(10, (50,))
    torch.library.opcheck(in_place_operator, (out, index, source, reduce, exact))
    torch.library.opcheck(
        operator, (out.requires_grad_(), index, source.requires_grad_(), reduce, exact)
    )


def main() -> None:
    torch.manual_seed(0)
    rows: list[list[int]] = [[], [7], [4, 16]]
    for reduce, exact in (("sum", False), ("amax", False), ("sum", True)):
        for dtype, row in product((torch.float32, torch.bfloat16), rows):
            check_against_pytorch(dtype, reduce, exact, row)
        check_registration(reduce, exact)
    check_exactness()
    check_gradient_in_place()
    check_forward_mode_is_refused()
    check_deterministic_mode()
    print("values, gradients, exact sums and opcheck: right")


if __name__ == "__main__":
    torch.set_default_device("cuda")
    main()
