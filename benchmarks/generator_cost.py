"""Measures the generator's time and memory: python benchmarks/generator_cost.py"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def with_types(count: int) -> str:
    names = [f"t{n}" for n in range(count)]
    types = "".join(f"  {name}: {{cpp: {name.upper()}, like: f32}}\n" for name in names)
    row = f"{{types: [{', '.join(names)}], operations: all}}"
    return f"custom_types:\n{types}atomics: {row}\nreducers: {row}\n"


def doubling_aliases() -> str:
    return "x-0: &a0 [f32]\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def measure(config: str) -> tuple[int, float, float]:
    """The exit status, seconds and megabytes of generating into a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config.yaml")
        path.write_text(config, encoding="utf-8")
        command = [sys.executable, "-m", "generator", "generate", str(path)]
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
        )
        _, status, usage = os.wait4(child.pid, 0)
        return (
            os.waitstatus_to_exitcode(status),
            time.perf_counter() - start,
            usage.ru_maxrss / 1000,
        )


def main() -> None:
    configs = {
        "the root config": (ROOT / "config.yaml").read_text(encoding="utf-8"),
        "50 types with every operation": with_types(50),
        "500 types with every operation": with_types(500),
        "2 MiB of text": "#" * (2 << 20),
        "nested 500,000 deep": "[" * 500_000,
        "a list of 300,000 values": "orders: [" + "a, " * 300_000 + "]",
        "aliases that double 60 times": doubling_aliases(),
    }
    print("| Config | Outcome | Seconds | MB |\n|---|---|--:|--:|")
    for name, config in configs.items():
        statuses, seconds, megabytes = zip(*(measure(config) for _ in range(5)), strict=True)
        outcome = {0: "generated", 2: "refused"}[statuses[0]]
        print(f"| {name} | {outcome} | {statistics.median(seconds):.2f} | {max(megabytes):.0f} |")


if __name__ == "__main__":
    main()
