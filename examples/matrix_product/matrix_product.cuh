// c = a b on tensor cores, for row-major f16 matrices of any size, with sums in f32.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cusmith/layout/product_stages.cuh>

#include "tensor_cores.cuh"

namespace example {

/// A block makes 128 x 128 of c, from slices of a and b that are 64 deep.
constexpr int block_side = cusmith::shared::a_tile::kRows;
constexpr int slice_depth = cusmith::shared::a_tile::kColumns;
/// While one slice is multiplied, two more are on their way.
constexpr int stage_count = 3;

constexpr int warp_rows = 64;
constexpr int warp_columns = 64;
constexpr int warps_across = block_side / warp_columns;
constexpr int product_threads = block_side / warp_rows * warps_across * 32;

/// a is m x k, and b is k x n.
struct product {
  __half* c;
  const __half* a;
  const __half* b;
  int m, n, k;
};

/// A warp's part of c, as 16 x 8 matrices in registers.
struct warp_sums {
  /// An index is made of parts with no bit in common. With `|` for `+` the compiler sees that too,
  /// and works out each swizzle once.
  template <class ATile, class BTile>
  __device__ void add_product(const ATile& a, const BTile& b) {
#pragma unroll
    for (int k = 0; k < slice_depth; k += 16) {
      four_matrices of_a[warp_rows / 16];
#pragma unroll
      for (int i = 0; i < warp_rows / 16; ++i) {
        of_a[i] = load_matrices<false>(a(top | i * 16 | lane % 16, k | lane / 16 * 8));
      }
#pragma unroll
      for (int j = 0; j < warp_columns / 16; ++j) {
        const auto of_b = load_matrices<true>(b(k | lane % 16, left | j * 16 | lane / 16 * 8));
#pragma unroll
        for (int i = 0; i < warp_rows / 16; ++i) {
          multiply_add(sums[i][2 * j], of_a[i], of_b.pairs);
          multiply_add(sums[i][2 * j + 1], of_a[i], of_b.pairs + 2);
        }
      }
    }
  }

  /// Into a tile that is as high as a warp's part, and as wide as the block's.
  template <class Tile>
  __device__ void round_into(Tile& tile) const {
#pragma unroll
    for (int i = 0; i < warp_rows / 8; ++i) {
#pragma unroll
      for (int j = 0; j < warp_columns / 8; ++j) {
        const float* const pair = sums[i / 2][j] + i % 2 * 2;
        reinterpret_cast<__half2&>(tile(i * 8 + lane / 4, left + j * 8 + lane % 4 * 2)) =
            __floats2half2_rn(pair[0], pair[1]);
      }
    }
  }

  unsigned int lane = threadIdx.x % 32;
  unsigned int top = threadIdx.x / 32 / warps_across * warp_rows;
  unsigned int left = threadIdx.x / 32 % warps_across * warp_columns;
  float sums[warp_rows / 16][warp_columns / 8][4] = {};
};

/// `Stages` is product_stages, or tiles of the benchmark's own with their own copies.
template <class Stages, class Promise>
__global__ void __launch_bounds__(product_threads, 2) multiply(product p) {
  constexpr Stages stages(stage_count, stage_count);
  const int top = static_cast<int>(blockIdx.y) * block_side;
  const int left = static_cast<int>(blockIdx.x) * block_side;
  const __half* const a = p.a + std::ptrdiff_t{top} * p.k;
  const __half* const b = p.b + left;
  auto* const a_tiles = stages.a();
  auto* const b_tiles = stages.b();

  // Beyond the matrices' edges the tiles get zeros, which add nothing.
  const auto fetch = [&](int slice) {
    const int k = slice * slice_depth;
    const int stage = slice % stage_count;
    block_load_async(a_tiles[stage], a + k, p.k, p.m - top, p.k - k, Promise{});
    block_load_async(b_tiles[stage], b + std::ptrdiff_t{k} * p.n, p.n, p.k - k, p.n - left,
                     Promise{});
  };

  warp_sums mine;
#pragma unroll 1
  for (int slice = 0; slice < stage_count - 1; ++slice) fetch(slice);
  for (int slice = 0; slice * slice_depth < p.k; ++slice) {
    // Each later slice is two copies. The barrier also frees the stage of the slice before.
    cusmith::block_copy_wait<2 * (stage_count - 2)>();
    fetch(slice + stage_count - 1);
    mine.add_product(a_tiles[slice % stage_count], b_tiles[slice % stage_count]);
  }
  cusmith::block_copy_wait();

  // The tiles of b are free now, and take c on its way out.
  mine.round_into(b_tiles[mine.top / warp_rows]);
#pragma unroll 1
  for (int part = 0; part < block_side / warp_rows; ++part) {
    const int row = top + part * warp_rows;
    block_store(p.c + std::ptrdiff_t{row} * p.n + left, p.n, b_tiles[part], p.m - row, p.n - left,
                Promise{});
  }
}

inline dim3 product_grid(const product& p) {
  return dim3((p.n + block_side - 1) / block_side, (p.m + block_side - 1) / block_side);
}

using aligned = cusmith::whole_pieces<product_threads>;
using unaligned = cusmith::whole_pieces<0>;

/// Whether all rows are made of aligned 16 bytes, so that the copies needn't look.
inline bool is_aligned(const product& p) {
  const auto address = [](const void* matrix) { return reinterpret_cast<std::uintptr_t>(matrix); };
  return (address(p.a) | address(p.b) | address(p.c)) % 16 == 0 && (p.n | p.k) % 8 == 0;
}

/// Whether the code that would run was compiled for sm_80 or later.
inline bool has_tensor_cores() {
  cudaFuncAttributes compiled{};
  cudaFuncGetAttributes(&compiled, multiply<cusmith::shared::product_stages, aligned>);
  return compiled.ptxVersion >= 80;
}

inline cudaError_t launch_product(const product& p) {
  using stages_type = cusmith::shared::product_stages;
  const stages_type stages(stage_count, stage_count);
  const auto kernel =
      is_aligned(p) ? multiply<stages_type, aligned> : multiply<stages_type, unaligned>;
  if (!has_tensor_cores()) return cudaErrorNotSupported;
  if (const cudaError_t status = stages.prepare(kernel)) return status;
  kernel<<<product_grid(p), product_threads, stages.bytes()>>>(p);
  return cudaGetLastError();
}

}  // namespace example
