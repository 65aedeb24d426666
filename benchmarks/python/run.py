"""Times cusmith from Python, and prints the benchmark's CSV. It needs the installed package,
PyTorch, PyG, CuPy and JAX."""

import argparse
import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

import direct_calls
import networks
from timing import print_heading
from torch_operators import operators

GROUPS: dict[str, Callable[[Path | None], None]] = {
    "small": direct_calls.small_calls,
    "first": direct_calls.first_calls,
    "operators": operators,
    **{
        name + "-compiled" * compiled: partial(networks.unchanged, name, compiled)
        for name in ("GCN", "SAGE", "GAT")
        for compiled in (False, True)
    },
    **{
        f"{name}-plans{'-tf32' * in_tf32}": partial(networks.with_plans, name, in_tf32)
        for name in ("GCN", "SAGE")
        for in_tf32 in (False, True)
    },
    "molecules": networks.molecules,
    "others": direct_calls.other_frameworks,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--data", type=Path, help="a folder of *.i32 files")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    print_heading()
    for group in arguments.groups:
        torch.set_float32_matmul_precision("highest")
        random.seed(arguments.seed)
        torch.manual_seed(arguments.seed)
        GROUPS[group](arguments.data)


if __name__ == "__main__":
    main()
