"""Builds the extension, checks it against PyTorch, and times the two.

python examples/pytorch/compare.py
"""

import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch.utils import cpp_extension

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build" / "pytorch"


def build() -> None:
    generate = [sys.executable, "-m", "generator", "generate", str(HERE / "config.yaml")]
    subprocess.run([*generate, "-o", str(BUILD / "generated")], cwd=ROOT, check=True)
    cpp_extension.load(
        "scatter",
        [str(HERE / "ops.cu")],
        extra_include_paths=[str(BUILD / "generated" / "include")],
        build_directory=str(BUILD),
        is_python_module=False,
    )


def microseconds(run: Callable[[], object], reset: Callable[[], object]) -> float:
    times = []
    for _ in range(7):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        reset()
        torch.cuda._sleep(1_000_000)  # Holds the stream, so that no host time is measured.
        start.record()
        run()
        stop.record()
        stop.synchronize()
        times.append(float(start.elapsed_time(stop)) * 1000)
    return statistics.median(times)


def show(label: str, ours: float, theirs: float) -> None:
    print(f"| {label} | {ours:,.0f} | {theirs:,.0f} | {theirs / ours:.1f} |")


def compare_scatter(dtype: torch.dtype, reduce: str, cells: int, count: int = 1 << 20) -> None:
    index = torch.randint(cells, (count,))
    noise = torch.rand(count) * 2 - 1
    out = torch.empty(cells, dtype=dtype)
    reset = partial(out.fill_, 1)

    # Checked on values that give one result in any order, and timed on ordinary ones.
    exact = {"sum": noise.sign() * (noise.abs() > 0.9), "prod": noise.sign(), "amax": noise * 9}
    source = exact[reduce].to(dtype)
    expected = reset().scatter_reduce(0, index, source, reduce)
    torch.ops.scatter.scatter_reduce_(out, index, source, reduce)
    torch.testing.assert_close(out, expected, rtol=0, atol=0)

    source = (1 + noise / 32 if reduce == "prod" else noise * 9).to(dtype)
    ours = microseconds(
        partial(torch.ops.scatter.scatter_reduce_, out, index, source, reduce), reset
    )
    theirs = microseconds(partial(out.scatter_reduce_, 0, index, source, reduce), reset)
    show(f"{reduce}, {str(dtype).removeprefix('torch.')}, {cells:,} cells", ours, theirs)


def compare_embedding(rows: int, width: int, table_rows: int) -> None:
    index = torch.randint(table_rows, (rows,))
    gradient = torch.randint(-3, 4, (rows, width)).bfloat16()
    ours = partial(torch.ops.scatter.embedding_backward, gradient, index, table_rows)
    theirs = partial(
        torch.ops.aten.embedding_dense_backward, gradient, index, table_rows, -1, False
    )
    torch.testing.assert_close(ours(), theirs(), rtol=0, atol=0)
    label = f"embedding backward, bfloat16, {rows:,} rows of {width}"
    show(label, microseconds(ours, tuple), microseconds(theirs, tuple))


def main() -> None:
    build()
    torch.set_default_device("cuda")
    torch.manual_seed(0)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Work | cusmith, µs | PyTorch, µs | Ratio |\n|---|--:|--:|--:|")
    for reduce in ("sum", "prod", "amax"):
        for dtype in (torch.float32, torch.float16, torch.bfloat16):
            for cells in (1 << 10, 1 << 20):
                compare_scatter(dtype, reduce, cells)
    compare_embedding(1 << 18, 256, 1 << 14)
    compare_embedding(1 << 18, 101, 1 << 14)


if __name__ == "__main__":
    main()
