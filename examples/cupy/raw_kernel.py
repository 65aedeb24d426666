"""A CuPy RawKernel over the committed headers: python examples/cupy/raw_kernel.py"""

import sys
from pathlib import Path

import cupy

INCLUDE = Path(__file__).resolve().parents[2] / "generated" / "include"
SOURCE = """
#include <cusmith/atomic/f32.cuh>
#include <cusmith/reducer/f16.cuh>

extern "C" __global__ void summarize(float* peaks, __half* counts, int bin_count,
                                     const int* bins, const float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  cusmith::atomic::max(peaks + bins[i], values[i]);
  cusmith::make_reducer<cusmith::op::add>(counts, bin_count).update(bins[i], __float2half(1));
}
"""


def main() -> int:
    summarize = cupy.RawKernel(SOURCE, "summarize", options=("-std=c++17", f"-I{INCLUDE}"))
    bin_count, count = 101, 1 << 16
    bins = cupy.random.randint(bin_count, size=count, dtype=cupy.int32)
    values = cupy.random.standard_normal(count, dtype=cupy.float32)
    peaks = cupy.full(bin_count, -cupy.inf, dtype=cupy.float32)
    counts = cupy.zeros(bin_count, dtype=cupy.float16)

    summarize((count // 256,), (256,), (peaks, counts, cupy.int32(bin_count), bins, values))

    in_bin = bins == cupy.arange(bin_count)[:, None]
    right = (peaks == cupy.where(in_bin, values, -cupy.inf).max(axis=1)).all()
    right &= (counts == in_bin.sum(axis=1)).all()
    print("peaks and counts:", "right" if right else "WRONG")
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
