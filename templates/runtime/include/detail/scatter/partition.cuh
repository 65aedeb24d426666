// The first half of the method for large tables. The table is cut into buckets that fit shared
// memory. Each tile of the input is sorted by bucket and written to its own place in scratch, so no
// skew can overflow anything, and every write is a whole line.
#pragma once

#include "in_order.cuh"
#include "tile_sorter.cuh"

namespace cusmith::detail::scattering {

/// Indices of 64 bits are read in two halves, as all of them at once would overflow the registers.
template <class Word, int N, class Index, class Values>
CUSMITH_DEVICE batch<Word, N> read_long_batch(const pass<Index, Values>& in, u32 start) {
  constexpr int at_once = sizeof(integer_of<Index>) > 4 && N > run_length ? N / 2 : N;
  batch<Word, N> whole;
  CUSMITH_UNROLL
  for (int first = 0; first < N; first += at_once) {
    const auto part = read_batch<Word, at_once, run_length>(in, start + 32 * first);
    CUSMITH_UNROLL
    for (int j = 0; j < at_once; ++j) {
      whole.keys[first + j] = part.keys[j];
      whole.values[first + j] = part.values[j];
    }
  }
  return whole;
}

/// Whether any of this block's tiles is done already. It ends with the block's barrier.
template <class Partial>
CUSMITH_DEVICE bool any_taken(const partition<Partial>& layout) {
  bool some = false;
  for (u32 tile = blockIdx.x + threadIdx.x * gridDim.x;
       tile < layout.tiles && layout.taken != nullptr; tile += blockDim.x * gridDim.x) {
    some |= layout.taken[tile];
  }
  return any_in_block(some);
}

template <class P, class Pass>
__global__ __launch_bounds__(most_threads) void partition_kernel(
    typename P::element* table, Pass in, partition<typename P::partial> layout) {
  using partial = typename P::partial;
  constexpr int held = held_for_partition<partial>;
  const tile_sorter<P> sorter(layout);
  const bool some_taken = any_taken(layout);
  [[maybe_unused]] order_watch watch;
  bool in_use = false;
  for (u32 tile = blockIdx.x; tile < layout.tiles; tile += gridDim.x) {
    if (some_taken && layout.taken[tile]) continue;
    const u32 of_warp = this_warp() * (32 * held);
    const u32 start = tile * layout.tile_size() + of_warp;
    auto updates = lifted<P>(read_long_batch<typename P::operand, held>(in, start));
    const bool in_order = watch.in_order(updates);
    condense<P>(updates);
    // Sorting a tile takes long enough for memory to fall idle.
    if (!in_order) prefetch_batch<held>(in, start + gridDim.x * layout.tile_size());
    if (in_use) block::sync();
    if (!in_order) {
      sorter.count(updates);
    } else {
      send_in_order<P>(table, in.keys(), updates, sorter.keys() + of_warp,
                       sorter.values() + of_warp);
    }
    in_use = sorter.write(tile, updates, !in_order);
  }
  sorter.add_totals();
}

}  // namespace cusmith::detail::scattering
