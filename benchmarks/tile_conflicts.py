"""Counts the bank conflicts of each access of a config's tiles, and sets them beside `explain`'s.

    python benchmarks/tile_conflicts.py [CONFIG]

It needs nvcc, Nsight Compute and a GPU of sm_90 or later, and exits with 1 if a count differs.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
METRIC = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"
WMMA_TYPES = {"f16": "__half", "bf16": "__nv_bfloat16", "i8": "signed char", "u8": "unsigned char",
              "f32": "float", "i32": "int", "f64": "double"}  # fmt: skip

# The accesses are those of the generated tests. One warp makes each, on a tile never filled.
PROGRAM = """
#include <cusmith/shared.cuh>

#include "harness/tile_wmma.cuh"

using namespace cusmith::shared;
using namespace cusmith::testing;

template <class Access>
struct loads {
  template <class Tile>
  __device__ static bool run(Tile& tile, const void*) { return Access::read(tile); }
};
template <class Access>
struct stores {
  template <class Tile>
  __device__ static bool run(Tile& tile, const void*) { return Access::write(tile), true; }
};
template <class T>
struct fragments {
  template <class Tile>
  __device__ static bool run(Tile& tile, const void* plain) {
    return wmma_routine<T>::read(tile, static_cast<const T*>(plain));
  }
};

template <class Tile, class Use>
__global__ void use(bool* memory) {
  memory[threadIdx.x] = Use::run(*dynamic<Tile>(), memory + 256);
}

template <class Tile, class Use>
void launch(bool* memory) {
  constexpr int bytes = sizeof(Tile) + alignof(Tile);
  cudaFuncSetAttribute(use<Tile, Use>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  use<Tile, Use><<<1, 32, bytes>>>(memory);
}

int main() {
  bool* memory = nullptr;
  cudaMalloc(&memory, 1 << 22);
LAUNCHES
  return cudaDeviceSynchronize();
}
"""


class Launch(NamedTuple):
    tile: str
    what: str
    cpp: str
    conflicts: int


def output(*command: str | Path) -> str:
    environment = os.environ | {"PYTHONPATH": str(HERE.parent)}
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment)
    return done.stdout


def launches(config: Path) -> list[Launch]:
    explained = json.loads(output(sys.executable, "-m", "generator", "explain", config, "--json"))
    found = []
    for tile in explained["tiles"]:
        for cost in tile["accesses"]:
            access = cost["access"]
            forms = [access, "ldmatrix_transposed"] if access == "ldmatrix" else [access]
            uses = {
                f"{form}, {way}": f"{way}<tile_access::{form}>"
                for form in forms
                for way in ("loads", "stores")
            }
            if access == "wmma":
                uses = {"wmma, loads": f"fragments<{WMMA_TYPES[tile['type']]}>"}
            found += [Launch(tile["name"], *use, cost["conflicts"]) for use in uses.items()]
    return found


def build(config: Path, wanted: list[Launch], folder: Path) -> Path:
    # The harness has wmma's code only where some tile declares it.
    harness = HERE.parent / "templates/runtime/tests"
    output(sys.executable, "-m", "generator", "generate", config, "-o", folder / "generated")
    calls = "\n".join(f"  launch<{each.tile}, {each.cpp}>(memory);" for each in wanted)
    source, program = folder / "conflicts.cu", folder / "conflicts"
    source.write_text(PROGRAM.replace("LAUNCHES", calls), encoding="utf-8")
    includes = f"-I{folder}/generated/include", f"-I{harness}", f"-I{config.parent}"
    output("nvcc", "-std=c++17", "-arch=sm_90", *includes, source, "-o", program)
    return program


def count(program: Path) -> list[int]:
    report = output("ncu", "--clock-control", "none", "--csv", "--metrics", METRIC, program)
    rows = csv.DictReader(line for line in report.splitlines() if line.startswith('"'))
    return [int(row["Metric Value"].replace(",", "")) for row in rows]


def main() -> int:
    config = Path(sys.argv[1]) if sys.argv[1:] else HERE.parent / "tests/device/tiles/config.yaml"
    wanted = launches(config)
    with tempfile.TemporaryDirectory() as folder:
        counts = count(build(config, wanted, Path(folder)))
    print("| Tile | Access | Counted | `explain` |\n|---|---|--:|--:|")
    for each, counted in zip(wanted, counts, strict=True):
        print(f"| {each.tile} | {each.what} | {counted} | {each.conflicts} |")
    return int(counts != [each.conflicts for each in wanted])


if __name__ == "__main__":
    sys.exit(main())
