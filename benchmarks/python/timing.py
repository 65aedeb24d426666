"""Wall times of calls from Python, as the benchmark's CSV."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

import cusmith.torch
import torch

_ROUNDS, _FEWEST_ROUNDS = 9, 3
# A contender gets no more rounds once it has had the time of so many.
_PATIENCE = 75


class Way(NamedTuple):
    call: Callable[[], object]
    # Entered once for each round.
    mode: Callable[[], AbstractContextManager[object]] = nullcontext


@contextmanager
def modes(enabled: bool = False, deterministic: bool = False) -> Iterator[None]:
    torch.use_deterministic_algorithms(deterministic)
    try:
        with cusmith.torch.enabled() if enabled else nullcontext():
            yield
    finally:
        torch.use_deterministic_algorithms(False)


def race(
    work: str, pattern: str, ways: dict[str, Way], about: str = "", seconds: float = 0.002
) -> None:
    """A round repeats a call for about `seconds`. They follow each other without waiting, as in a
    training loop, so the longer of the host's time and the device's counts."""
    repeats = {}
    for name, way in ways.items():
        _seconds(way, 1)
        repeats[name] = max(1, int(seconds / _seconds(way, 1)))
    times: dict[str, list[float]] = {name: [] for name in ways}
    for number in range(_ROUNDS):
        for name, way in ways.items():
            if number < _FEWEST_ROUNDS or sum(times[name]) * repeats[name] < _PATIENCE * seconds:
                times[name].append(_seconds(way, repeats[name]))
    for name, each in times.items():
        print_times(work, pattern, name, each, about)


def print_heading() -> None:
    print(f"# {torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print("work,pattern,contender,microseconds,lower_quartile,upper_quartile,launches,elements")


def print_times(work: str, pattern: str, name: str, seconds: list[float], about: str = "") -> None:
    low, median, high = (1e6 * x for x in statistics.quantiles(seconds * 2, method="inclusive"))
    figures = f"{median:.2f},{low:.2f},{high:.2f},{len(seconds)}"
    print(f'"{work}","{pattern}","{name}",{figures},{about}', flush=True)


def require(holds: bool, what: str) -> None:
    if not holds:
        print(f"# failed: {what}", flush=True)


def _seconds(way: Way, repeats: int) -> float:
    with way.mode():
        call = way.call
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / repeats
