"""A CuPy RawKernel over generated headers: python examples/cupy/raw_kernel.py"""

import sys

import cupy
import cusmith

CONFIG = {
    "atomics": [{"types": ["f32"], "operations": ["max"]}],
    "reducers": [{"types": ["f32"], "operations": ["add"]}],
}
KERNEL = """
extern "C" __global__ void summarize(float* peaks, float* counts, int bin_count,
                                     const int* bins, const float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  cusmith::atomic::max(peaks + bins[i], values[i]);
  cusmith::make_reducer<cusmith::op::add>(counts, bin_count).update(bins[i], 1.0f);
}
"""


def is_right(summarize: cupy.RawKernel) -> bool:
    bin_count, count = 101, 1 << 16
    bins = cupy.random.randint(bin_count, size=count, dtype=cupy.int32)
    values = cupy.random.standard_normal(count, dtype=cupy.float32)
    peaks = cupy.full(bin_count, -cupy.inf, dtype=cupy.float32)
    counts = cupy.zeros(bin_count, dtype=cupy.float32)

    summarize((count // 256,), (256,), (peaks, counts, cupy.int32(bin_count), bins, values))

    in_bin = bins == cupy.arange(bin_count)[:, None]
    right_peaks = (peaks == cupy.where(in_bin, values, -cupy.inf).max(axis=1)).all()
    return bool(right_peaks and (counts == in_bin.sum(axis=1)).all())


def main() -> int:
    # CuPy caches a kernel by its source and options. A new config changes the folder's name in the
    # first way and the source in the second, so neither runs old headers.
    by_folder = cupy.RawKernel(
        "#include <cusmith/all.cuh>\n" + KERNEL,
        "summarize",
        options=("-std=c++17", f"-I{cusmith.get_include(CONFIG)}"),
    )
    by_text = cupy.RawKernel(cusmith.header(CONFIG) + KERNEL, "summarize", options=("-std=c++17",))
    outcomes = {"get_include": is_right(by_folder), "header": is_right(by_text)}
    for way, right in outcomes.items():
        print(f"peaks and counts, by {way}:", "right" if right else "WRONG")
    return 0 if all(outcomes.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
