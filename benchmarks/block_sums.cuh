// A kernel that sums into shared memory first, by a block_reducer or by hand.
#pragma once

#include <cusmith/reducer/f32.cuh>
#include <cusmith/reducer/u32.cuh>
#include <type_traits>

#include "loads.cuh"
#include "resident.cuh"

namespace bench {

constexpr unsigned int block_updates = 1 << 26;

/// Floats add their terms, and integers count.
template <class T>
struct block_load {
  T* out;
  unsigned int cells;
  const unsigned int* indices;
  const T* terms;
};

/// The loop that every contender runs. A thread has four wide loads in flight.
template <class T, class Update>
__device__ void for_each_update(const block_load<T>& load, Update update) {
  constexpr unsigned int pieces = std::is_integral_v<T> ? 4 : 2;
  constexpr unsigned int tile = 4 * pieces * large_block;
  for (unsigned int start = blockIdx.x * tile; start < block_updates; start += gridDim.x * tile) {
    cusmith::aligned_buffer<unsigned int, 4> index[pieces];
    cusmith::aligned_buffer<T, 4> term[pieces];
#pragma unroll
    for (unsigned int p = 0; p < pieces; ++p) {
      const unsigned int i = start + 4 * (p * large_block + threadIdx.x);
      index[p].load_aligned(load.indices + i);
      std::is_integral_v<T> ? term[p].fill(1) : term[p].load_aligned(load.terms + i);
    }
#pragma unroll
    for (unsigned int k = 0; k < 4 * pieces; ++k) update(index[k / 4][k % 4], term[k / 4][k % 4]);
  }
}

template <class T>
__global__ void __launch_bounds__(large_block)
    sum_by_block_reducer(block_load<T> load, unsigned int bytes) {
  extern __shared__ uint4 storage[];
  const cusmith::block_reducer mine(cusmith::make_reducer<cusmith::op::add>(load.out, load.cells),
                                    storage, bytes);
  mine.clear();
  for_each_update(load, [&](unsigned int index, T term) { mine.update(index, term); });
  mine.flush();
}

/// Keeps a power of two of interleaved copies, so that lanes meet in few cells and banks.
template <class T>
__global__ void __launch_bounds__(large_block) sum_by_hand(block_load<T> load, unsigned int bytes) {
  extern __shared__ uint4 storage[];
  T* const sums = reinterpret_cast<T*>(storage);
  const unsigned int copies = bytes / sizeof(T) / load.cells;
  for (unsigned int i = threadIdx.x; i < load.cells * copies; i += large_block) sums[i] = 0;
  __syncthreads();
  T* const own = sums + threadIdx.x % copies;
  for_each_update(load, [&](unsigned int index, T term) { atomicAdd(own + index * copies, term); });
  __syncthreads();
  for (unsigned int cell = threadIdx.x; cell < load.cells; cell += large_block) {
    T sum = 0;
    for (unsigned int k = 0; k < copies; ++k)
      sum += sums[cell * copies + ((k + cell) & (copies - 1))];
    if (sum != 0) atomicAdd(load.out + cell, sum);
  }
}

template <class T>
contender in_blocks(const char* name, void (*kernel)(block_load<T>, unsigned int),
                    block_load<T> load, unsigned int bytes) {
  const unsigned int blocks = resident_blocks(kernel, bytes);
  return {name, [=] { kernel<<<blocks, large_block, bytes>>>(load, bytes); }};
}

/// A block_reducer, and the hand-written histograms whose cells fit in shared memory.
template <class T>
std::vector<contender> block_contenders(block_load<T> load) {
  std::vector<contender> found = {
      in_blocks("cusmith", sum_by_block_reducer<T>, load, shared_bytes_for(1)),
      in_blocks("cusmith in half the memory", sum_by_block_reducer<T>, load, shared_bytes_for(2)),
  };
  const std::size_t one_copy = load.cells * sizeof(T);
  if (one_copy > shared_bytes_for(1)) return found;
  unsigned int copies = 1;
  while (copies < large_block && 2 * copies * one_copy <= shared_bytes_for(2)) copies *= 2;
  if (copies > 1)
    found.push_back(in_blocks("by hand, copies", sum_by_hand<T>, load, copies * one_copy));
  // A float add in shared memory is a loop, which a whole block in a few cells makes hopeless.
  if (std::is_integral_v<T> || load.cells >= 256) {
    found.push_back(in_blocks("by hand, one copy", sum_by_hand<T>, load, one_copy));
  }
  return found;
}

/// Calls `visit(kind, cells, pattern)` for tables that fit in shared memory. CUB changes its method
/// after 256 bins.
template <class Visit>
void for_each_small_table(Visit visit) {
  const auto one = [&](shape kind, unsigned int cells) {
    visit(kind, cells, name_of(kind) + " " + std::to_string(cells));
  };
  for (const unsigned int cells : {1, 3, 16, 100, 256, 257, 1024, 5000, 16384})
    one(shape::uniform, cells);
  one(shape::zipf, 16384);
  one(shape::sorted, 16384);
}

}  // namespace bench
