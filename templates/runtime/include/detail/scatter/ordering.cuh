// Orders a pass's updates roughly by row, so that most of a row's updates meet in one block.
#pragma once

#include "placing.cuh"
#include "scratch.cuh"

namespace cusmith::detail::scattering {

/// An update: its row in the window, and its number in the pass.
struct alignas(8) row_update {
  u32 row;
  u32 number;
};

/// The updates, sorted by bin: a range of `1 << shift` rows.
struct ordering {
  ordering() = default;
  ordering(u64 rows, u64 count, arena& scratch, const context& on) {
    const u64 wanted =
        smaller(divide_up(count, row_threads * rows_per_thread), on.tuned.most_ordering_bins);
    while ((rows >> shift) >= larger(wanted, 2)) ++shift;
    bins = static_cast<u32>(rows >> shift) + 1;
    counters = scratch.take<u32>(2 * bins + 1);
    updates = scratch.take<row_update>(count);
  }

  CUSMITH_FUNCTION u32 bin_of(u32 row) const { return row >> shift; }
  /// How many updates each bin has, how many have been placed in it, and how many there are in all.
  CUSMITH_FUNCTION u32* totals() const { return counters; }
  CUSMITH_FUNCTION u32* placed() const { return counters + bins; }
  CUSMITH_FUNCTION u32* count() const { return counters + 2 * bins; }

  u32 shift = 0;
  u32 bins = 0;
  u32* counters = nullptr;
  row_update* updates = nullptr;
};

template <class Index>
__global__ __launch_bounds__(most_threads) void count_bins_kernel(pass_indices<Index> in,
                                                                  ordering order) {
  constexpr int held = held_for_placing;
  auto* const counts = static_cast<u32*>(pinned_dynamic_memory());
  fill_shared(counts, order.bins, 0);
  block::sync();
  const u32 tile = blockDim.x * held;
  for (u32 start = blockIdx.x * tile; start < in.count; start += gridDim.x * tile) {
    u32 rows[held];
    read_rows(in, start + threadIdx.x, blockDim.x, in.count, rows);
    CUSMITH_UNROLL
    for (const u32 row : rows) {
      if (row != nowhere) count_up(counts + order.bin_of(row), 1);
    }
  }
  block::sync();
  for (u32 bin = threadIdx.x; bin < order.bins; bin += blockDim.x) {
    if (counts[bin] != 0) count_up(order.totals() + bin, counts[bin]);
  }
}

/// A block takes one tile. It works out for itself where the bins start, which saves a launch.
template <class Index>
__global__ __launch_bounds__(most_threads) void place_updates_kernel(pass_indices<Index> in,
                                                                     ordering order) {
  constexpr int held = held_for_placing;
  auto* const starts = static_cast<u32*>(pinned_dynamic_memory());
  const u32 first = blockIdx.x * blockDim.x * held + threadIdx.x;
  u32 rows[held];
  u32 numbers[held];
  read_rows(in, first, blockDim.x, in.count, rows);
  CUSMITH_UNROLL
  for (int j = 0; j < held; ++j) numbers[j] = first + j * blockDim.x;
  for (u32 bin = threadIdx.x; bin < order.bins; bin += blockDim.x)
    starts[bin] = order.totals()[bin];
  block::sync();
  const u32 all = scan_in_place(starts, order.bins);
  if (first == 0) *order.count() = all;
  placer<u32>(starts + order.bins, order.bins)
      .place<true>(
          rows, numbers, [&](u32 row) { return order.bin_of(row); },
          [&](u32 bin, u32 count) { return starts[bin] + count_up(order.placed() + bin, count); },
          [&](u32 place, u32 row, u32 number) {
            order.updates[place] = {row, number};
          });
}

template <class Index>
cudaError_t run_ordering(const pass_indices<Index>& in, const ordering& order, const context& on) {
  const size_t counter_bytes = (2 * order.bins + 1) * sizeof(u32);
  CUSMITH_TRY(cudaMemsetAsync(order.counters, 0, counter_bytes, on.stream));
  const u32 blocks = on.blocks_for(in.count, most_threads * held_for_placing, 2);
  CUSMITH_TRY(
      on.launch(count_bins_kernel<Index>, {blocks, most_threads, counter_bytes}, in, order));

  u32 threads = most_threads;
  const auto bytes = [&] {
    return order.bins * sizeof(u32) + placer<u32>::bytes(threads, order.bins);
  };
  while (threads > 32 && bytes() > on.shared_bytes) threads /= 2;
  const u32 tiles = divide_up(in.count, threads * held_for_placing);
  return on.launch(place_updates_kernel<Index>, {tiles, threads, bytes()}, in, order);
}

}  // namespace cusmith::detail::scattering
