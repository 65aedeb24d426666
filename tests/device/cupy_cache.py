"""CuPy keeps a kernel by its source and options, in memory and on disk. After a change to the
config it must still run the new headers: python tests/device/cupy_cache.py

Without CuPy or a GPU it exits with 77, or fails if CUSMITH_REQUIRE_GPU is set.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
import generator as cusmith

CONFIG = """
custom_types: {number: {cpp: Number, size: 4, operations: {step: "Number{a.n OPERATOR b.n}"}}}
atomics: {types: number, operations: step}
"""
TYPE = "struct Number { int n; };\n"
KERNEL = 'extern "C" __global__ void k(Number* cell) { cusmith::atomic::step(cell, Number{3}); }'
RIGHT = {"+": 10, "*": 21, "-": 4}


def results(config):
    """What each way to the headers makes of 7."""
    import cupy

    included = (f"{TYPE}#include <cusmith/all.cuh>\n{KERNEL}", f"-I{cusmith.get_include(config)}")
    pasted = (TYPE + cusmith.header(config) + KERNEL,)
    found = []
    for source, *options in (included, pasted):
        cell = cupy.array([7], dtype=cupy.int32)
        cupy.RawKernel(source, "k", options=("-std=c++17", *options))((1,), (1,), (cell,))
        found.append(int(cell[0]))
    return found


def main(folder):
    os.environ["CUPY_CACHE_DIR"] = str(folder / "cupy")
    os.environ["CUSMITH_CACHE_DIR"] = str(folder / "cusmith")
    try:
        import cupy

        cupy.cuda.runtime.getDeviceCount()
    except (ImportError, RuntimeError) as error:
        print(f"no CuPy or no GPU to run on: {error}")
        return 77 if os.environ.get("CUSMITH_REQUIRE_GPU", "0") in ("", "0") else 1

    config = folder / "config.yaml"
    failures = 0
    for operator, place in (("+", "here"), ("*", "here"), ("-", "a new process"), ("+", "here")):
        config.write_text(CONFIG.replace("OPERATOR", operator))
        if place == "here":
            found = str(results(config))
        else:
            found = subprocess.check_output([sys.executable, __file__, config], text=True).strip()
        print(f"7 {operator} 3, {place}: {found}")
        failures += found != str([RIGHT[operator]] * 2)
    if not any((folder / "cupy").iterdir()):
        print("CuPy cached nothing, so this shows nothing")
        failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    if sys.argv[1:]:
        print(results(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(main(Path(scratch)))
