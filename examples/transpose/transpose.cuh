// A matrix transpose through a square tile, for any size and address.
//
// Writing part of a 32-byte sector of memory is slow. So where the output's rows don't start on
// sectors, tiles overlap by one, and each writes its rows from their first whole sector on.
#pragma once

#include <cstdint>
#include <cusmith/shared.cuh>

namespace example {

constexpr unsigned int sector_bytes = 32;

template <class Tile, bool Overlapping>
struct transposer {
  using T = typename Tile::value_type;

  static constexpr unsigned int side = Tile::kRows;
  static constexpr unsigned int piece = 16 / sizeof(T);
  static constexpr unsigned int sector = sector_bytes / sizeof(T);
  /// The input's rows from one tile to the next.
  static constexpr unsigned int step = Overlapping ? side - sector : side;
  static constexpr unsigned int pieces_each = 8;
  static constexpr unsigned int threads = side * side / piece / pieces_each;

  /// The elements before the first whole sector, in one of the tile's rows of the output.
  __device__ unsigned int lead(unsigned int row) const {
    const auto first = reinterpret_cast<std::uintptr_t>(corner) / sizeof(T) + row * pitch;
    return Overlapping ? static_cast<unsigned int>(0 - first) % sector : 0;
  }

  /// Transposes the tile in place, and rotates each row's lead to its end.
  __device__ void turn(Tile& tile) const {
    constexpr unsigned int apart = threads / side * piece;
    static_assert(apart % sector == 0, "rows that are so far apart must have the same lead");
    const unsigned int row = threadIdx.x % side;
    const unsigned int column = threadIdx.x % threads / side * piece;
    cusmith::aligned_buffer<T, piece> pieces[pieces_each];
#pragma unroll
    for (unsigned int i = 0; i < pieces_each; ++i) pieces[i] = tile.load(row, column + i * apart);
    __syncthreads();
#pragma unroll
    for (unsigned int i = 0; i < pieces_each; ++i) {
#pragma unroll
      for (unsigned int k = 0; k < piece; ++k) {
        tile(i * apart | column | k, (row - lead(column + k)) % side) = pieces[i][k];
      }
    }
  }

  /// Writes `step` elements of each row, after its lead. The first tile writes the leads too.
  __device__ void store_sectors(const Tile& tile, unsigned int rows, unsigned int length,
                                bool is_first) const {
    constexpr unsigned int across = side / piece;
    const unsigned int x = threadIdx.x % across * piece;
    __syncthreads();
#pragma unroll 2
    for (unsigned int row = threadIdx.x / across; row < rows; row += threads / across) {
      T* const to = corner + row * pitch;
      const unsigned int start = x + lead(row);
      if (x < step && start + piece <= length) {
        tile.load(row, x).store_aligned(to + start);
      } else if (x < step || is_first) {
#pragma unroll 1
        for (unsigned int k = 0; k < piece; ++k) {
          const unsigned int at = (start + k) % side;
          if (at < length && (x < step || at < lead(row))) to[at] = tile(row, x + k);
        }
      }
    }
  }

  /// Where the tile goes in the output.
  T* corner;
  size_t pitch;
};

/// Blocks go down the input first, so that those which run together write whole rows.
template <class Tile, bool Overlapping, class T = typename Tile::value_type>
__global__ void __launch_bounds__(transposer<Tile, Overlapping>::threads)
    transpose(T* out, const T* in, size_t rows, size_t columns, unsigned int tiles_down) {
  using method = transposer<Tile, Overlapping>;
  Tile& tile = *cusmith::shared::dynamic<Tile>();
  const size_t top = size_t{blockIdx.x % tiles_down} * method::step;
  const size_t left = size_t{blockIdx.x / tiles_down} * method::side;
  const method mine{out + left * rows + top, rows};

  cusmith::block_load(tile, in + top * columns + left, columns, rows - top, columns - left);
  mine.turn(tile);
  if constexpr (Overlapping) {
    const size_t side = method::side;
    mine.store_sectors(tile, min(columns - left, side), min(rows - top, side), top == 0);
  } else {
    cusmith::block_store(mine.corner, rows, tile, columns - left, rows - top);
  }
}

template <class Tile, bool Overlapping, class T>
cudaError_t launch_tiles(T* out, const T* in, size_t rows, size_t columns) {
  using method = transposer<Tile, Overlapping>;
  const auto kernel = transpose<Tile, Overlapping>;
  const size_t down = (rows + method::step - 1) / method::step;
  const size_t across = (columns + method::side - 1) / method::side;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Tile));
  // Loads of rows that aren't aligned go through the L1 cache, which gets what this leaves.
  cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 70);
  kernel<<<down * across, method::threads, sizeof(Tile)>>>(out, in, rows, columns, down);
  return cudaGetLastError();
}

/// `in` is `rows` x `columns`, and `out` is `columns` x `rows`.
template <class Tile, class T>
cudaError_t launch_transpose(T* out, const T* in, size_t rows, size_t columns) {
  const bool on_sectors =
      (reinterpret_cast<std::uintptr_t>(out) | rows * sizeof(T)) % sector_bytes == 0;
  return on_sectors ? launch_tiles<Tile, false>(out, in, rows, columns)
                    : launch_tiles<Tile, true>(out, in, rows, columns);
}

}  // namespace example
