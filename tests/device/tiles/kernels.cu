// What real kernels do with tiles, as a user would write it.
#include <mma.h>

#include <cusmith/shared.cuh>

#include "harness/routines.cuh"

namespace cusmith::testing {
namespace {

/// Whether the 16 bytes of each eight lanes in a row lie in different banks.
__device__ bool spread_over_banks(const void* piece) {
  const auto banks = static_cast<unsigned int>(__cvta_generic_to_shared(piece)) / 16 % 8;
  unsigned int taken = 1U << banks;
  for (int other = 1; other < 8; other *= 2) taken |= __shfl_xor_sync(~0U, taken, other);
  return taken == 0xFF;
}

struct wide_reads : routine_defaults {
  static constexpr bool runs_on_host = false;

  __device__ static void run(probe test) {
    __shared__ shared::floats_64 floats;
    __shared__ shared::wmma_f16 halves;
    for (unsigned int i = thread_in_block(); i < 64 * 64; i += threads_in_block()) {
      floats(i / 64, i % 64) = static_cast<float>(i);
      halves(i / 64, i % 64) = __float2half(static_cast<float>(i / 64 == 17));
    }
    __syncthreads();
    const unsigned int lane = thread_in_block();
    if (lane >= 32) return;

    const float4 along = reinterpret_cast<const float4&>(floats(1, lane % 16 * 4));
    const float4 down = reinterpret_cast<const float4&>(floats(1 + lane, 4));
    CUSMITH_EXPECT(along.x == 64 + lane % 16 * 4 && along.w == along.x + 3);
    CUSMITH_EXPECT(down.x == 68 + lane * 64 && down.w == down.x + 3);
    CUSMITH_EXPECT(spread_over_banks(&floats(1, lane % 16 * 4)));
    CUSMITH_EXPECT(spread_over_banks(&floats(1 + lane, 4)));
    CUSMITH_EXPECT(spread_over_banks(&halves(16 + lane, 16)));

    // Only the fragment's second row has ones, so its product with its transpose has one 16.
    namespace wmma = nvcuda::wmma;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::load_matrix_sync(a, &halves(16, 16), shared::wmma_f16::kStride);
    wmma::load_matrix_sync(b, &halves(16, 32), shared::wmma_f16::kStride);
    wmma::fill_fragment(sums, 0);
    wmma::mma_sync(sums, a, b, sums);
    auto* const product = reinterpret_cast<float*>(test.scratch);
    wmma::store_matrix_sync(product, sums, 16, wmma::mem_row_major);
    __syncwarp();
    for (unsigned int i = lane; i < 256; i += 32) CUSMITH_EXPECT(product[i] == (i == 17 ? 16 : 0));
  }
};

/// The matrix is all of its allocation, so compute-sanitizer sees any read beyond it.
template <class Tile>
struct ragged_last_tile : routine_defaults {
  static constexpr unsigned int rows = 70;
  static constexpr unsigned int columns = 50;
  static constexpr unsigned int scratch_bytes = rows * columns * sizeof(float);
  static constexpr bool runs_on_host = false;

  __device__ static void run(probe test) {
    __shared__ Tile tile;
    auto* const matrix = reinterpret_cast<float*>(test.scratch);
    for (unsigned int i = thread_in_block(); i < rows * columns; i += threads_in_block()) {
      matrix[i] = static_cast<float>(i + 1);
    }
    for (unsigned int top = 0; top < rows; top += 64) {
      __syncthreads();
      block_load(tile, matrix + top * columns, columns, rows - top, columns);
      for (unsigned int i = thread_in_block(); i < 64 * 64; i += threads_in_block()) {
        const unsigned int row = top + i / 64;
        const bool inside = row < rows && i % 64 < columns;
        CUSMITH_EXPECT(tile(i / 64, i % 64) == (inside ? row * columns + i % 64 + 1 : 0));
        tile(i / 64, i % 64) = -1;
      }
      block_store(matrix + top * columns, columns, tile, rows - top, columns);
    }
    for (unsigned int i = thread_in_block(); i < rows * columns; i += threads_in_block()) {
      CUSMITH_EXPECT(matrix[i] == -1);
    }
  }
};

CUSMITH_ROUTINE_CASE("float4 and wmma loads from a tile's second row", wide_reads);
CUSMITH_ROUTINE_CASE("70 x 50 through declared tiles", ragged_last_tile<shared::floats_64>);
CUSMITH_ROUTINE_CASE("70 x 50 through padded tiles", ragged_last_tile<shared::tile<float, 64, 64>>);

}  // namespace
}  // namespace cusmith::testing
