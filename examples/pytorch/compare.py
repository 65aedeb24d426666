"""Checks and times the operator beside PyTorch's own ways, and prints the benchmark's CSV.

python examples/pytorch/compare.py > pytorch.csv
python benchmarks/report.py pytorch.csv
"""

import statistics
from collections.abc import Callable

import torch
from scatter_op import scatter_
from torch import Tensor

ELEMENTS = 1 << 26
# Each takes `out`, the indices and the source, and returns the result.
Way = Callable[[Tensor, Tensor, Tensor], Tensor]


def ours(reduce: str, exact: bool = False) -> Way:
    def run(out: Tensor, index: Tensor, source: Tensor) -> Tensor:
        scatter_(out, index, source, reduce, exact)
        return out

    return run


def index_add(out: Tensor, index: Tensor, source: Tensor) -> Tensor:
    return out.index_add_(0, index, source)


def scatter_add(out: Tensor, index: Tensor, source: Tensor) -> Tensor:
    """Rows by an expanded index, as PyG has it."""
    return out.scatter_add_(0, index[:, None].expand_as(source), source)


def deterministic(out: Tensor, index: Tensor, source: Tensor) -> Tensor:
    torch.use_deterministic_algorithms(True)
    try:
        return out.index_add_(0, index, source)
    finally:
        torch.use_deterministic_algorithms(False)


def scatter_reduce(reduce: str) -> Way:
    return lambda out, index, source: out.scatter_reduce_(0, index, source, reduce)


def bincount(out: Tensor, index: Tensor, source: Tensor) -> Tensor:
    return torch.bincount(index, source, minlength=len(out))


def embedding(out: Tensor, index: Tensor, source: Tensor) -> Tensor:
    return torch.ops.aten.embedding_dense_backward(source, index, len(out), -1, False)


def from_zeros(way: Way) -> Way:
    """An embedding's backward pass makes its table, so ours pays for that too."""
    return lambda out, index, source: way(torch.zeros_like(out), index, source)


def indices(pattern: str, cells: int, count: int) -> Tensor:
    if pattern == "zipf":
        return (cells ** torch.rand(count)).long() * 2654435761 % cells
    index = torch.randint(cells, (count,))
    if pattern == "hot":
        index[torch.rand(count) < 0.5] = cells // 3
    return index.sort().values if pattern == "sorted" else index


def microseconds(way: Way, out: Tensor, index: Tensor, source: Tensor) -> list[float]:
    times: list[float] = []
    while len(times) < 3 or (len(times) < 11 and sum(times) < 5000):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        out.zero_()
        torch.cuda._sleep(1_000_000)  # Holds the stream, so that no host time is measured.
        start.record()
        way(out, index, source)
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop) * 1000)
    return times


class Load:
    """Ordinary terms are timed. Whole numbers, which give one result in any order, check."""

    def __init__(self, pattern: str, cells: int, width: int = 1) -> None:
        row = (width,) if width > 1 else ()
        self.pattern = f"{pattern} {cells}"
        self.out = torch.zeros(cells, *row)
        self.index = indices(pattern, cells, ELEMENTS // width)
        self.source = torch.randn(len(self.index), *row)

    def race(self, work: str, ways: dict[str, Way]) -> None:
        whole = self.source.trunc()
        expected = None
        for name, way in ways.items():
            found = way(self.out.zero_(), self.index, whole)
            expected = found.clone() if expected is None else expected
            if not torch.equal(found, expected):
                print(f"# failed: {work} by {name} differs from cusmith on {self.pattern}")
                raise SystemExit(1)
        for name, way in ways.items():
            times = microseconds(way, self.out, self.index, self.source)
            low, median, high = statistics.quantiles(times, method="inclusive")
            figures = f"{median:.2f},{low:.2f},{high:.2f},{len(times)}"
            print(f'"PyTorch {work}","{self.pattern}","{name}",{figures}', flush=True)


def main() -> None:
    torch.manual_seed(0)
    print(f"# {torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print("work,pattern,contender,microseconds,lower_quartile,upper_quartile,launches")
    sums = {"cusmith": ours("sum"), "index_add_": index_add}
    # The deterministic way is left out where most updates meet: a call can take half a second.
    exact = {"cusmith": ours("sum", True), "deterministic index_add_": deterministic}
    embeddings = {
        "cusmith": from_zeros(ours("sum")),
        "cusmith exact": from_zeros(ours("sum", True)),
        "embedding_dense_backward": embedding,
    }

    uniform = [("uniform", cells) for cells in (16, 1024, 1 << 14, 50000, 1 << 22, 1 << 26)]
    for pattern, cells in (*uniform, ("zipf", 1 << 22), ("sorted", 1 << 22)):
        load = Load(pattern, cells)
        load.race("sum", sums | {"scatter_reduce_": scatter_reduce("sum"), "bincount": bincount})
        load.race("max", {"cusmith": ours("amax"), "scatter_reduce_": scatter_reduce("amax")})
        if cells > 16:
            load.race("exact sum", exact)
    for width in (16, 128):
        for pattern in ("uniform", "zipf", "sorted", "hot"):
            load = Load(pattern, 1 << 16, width)
            load.race(f"sum, rows of {width}", sums | {"scatter_add_": scatter_add})
            load.race(f"embedding backward, rows of {width}", embeddings)
            if pattern != "hot":
                load.race(f"exact sum, rows of {width}", exact)


if __name__ == "__main__":
    torch.set_default_device("cuda")
    main()
