// A matrix transpose through a shared-memory tile, for any size.
#pragma once

#include <cusmith/buffer.cuh>
#include <cusmith/shared.cuh>

namespace example {

constexpr unsigned int tile_side = 64;
constexpr unsigned int transpose_threads = 256;

/// Threads move 16 bytes at a time between global memory and the tile, which they fill by rows and
/// empty by columns.
template <class T, class Tile = cusmith::shared::tile<T, tile_side, tile_side>>
__global__ void __launch_bounds__(transpose_threads)
    transpose(T* out, const T* in, unsigned int rows, unsigned int columns) {
  constexpr unsigned int count = 16 / sizeof(T);
  constexpr unsigned int across = tile_side / count;
  constexpr unsigned int down = transpose_threads / across;
  __shared__ Tile tile;
  const unsigned int top = blockIdx.x * tile_side;
  const unsigned int left = blockIdx.y * tile_side;
  const unsigned int x = threadIdx.x % across * count;
  const unsigned int y = threadIdx.x / across;

  if (top + tile_side > rows || left + tile_side > columns) {
    for (unsigned int i = threadIdx.x; i < tile_side * tile_side; i += transpose_threads) {
      const size_t row = top + i / tile_side;
      const size_t column = left + i % tile_side;
      if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
    }
    return;
  }

  cusmith::aligned_buffer<T, count> pieces[tile_side / down];
#pragma unroll
  for (unsigned int step = 0; step < tile_side / down; ++step) {
    pieces[step].load(in + size_t{top + y + step * down} * columns + left + x);
  }
#pragma unroll
  for (unsigned int step = 0; step < tile_side / down; ++step) {
#pragma unroll
    for (unsigned int k = 0; k < count; ++k) tile(y + step * down, x + k) = pieces[step][k];
  }
  __syncthreads();
#pragma unroll
  for (unsigned int step = 0; step < tile_side / down; ++step) {
#pragma unroll
    for (unsigned int k = 0; k < count; ++k) pieces[step][k] = tile(x + k, y + step * down);
    pieces[step].store(out + size_t{left + y + step * down} * rows + top + x);
  }
}

inline dim3 transpose_grid(unsigned int rows, unsigned int columns) {
  return {(rows + tile_side - 1) / tile_side, (columns + tile_side - 1) / tile_side};
}

}  // namespace example
