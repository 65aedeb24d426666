// The method for a table that fits shared memory: each block gathers its updates in copies of it.
#pragma once

#include "gatherer.cuh"

namespace cusmith::detail::scattering {

/// A key's copies are adjacent. From 32 copies on, each lane has a bank to itself.
struct copies_layout {
  /// The keys that a block holds: the `blockIdx.y`-th such share of the table.
  u32 keys;
  u32 log_copies;
  /// A warp takes this many adjacent batches, so that warps seldom share a run of sorted keys.
  u32 span;
};

/// The whole block merges each key's copies, and sends that to the table.
template <class P>
CUSMITH_DEVICE void flush_copies(typename P::element* table, u32 keys, u32 log_copies,
                                 const typename P::partial* slots) {
  // A thread merges up to 32 slots, and then the lanes with one key merge their results.
  const u32 log_run = smaller(log_copies, 5);
  const u32 log_lanes = log_copies - log_run;
  const u32 runs = keys << log_lanes;
  const u32 end = divide_up(runs, blockDim.x) * blockDim.x;
  const u32 skew = (this_lane() << log_run) / 32;
  // Blocks start at different keys, so that they seldom meet in the table.
  u32 run = (blockIdx.x * blockDim.x + threadIdx.x) % larger(end, 1);
  CUSMITH_NO_UNROLL
  for (u32 done = 0; done < end; done += blockDim.x) {
    auto total = run < runs ? slots[(run << log_run) + skew] : P::vacant();
    if (log_copies != 0) {
      CUSMITH_NO_UNROLL
      for (u32 i = 1; i < 1U << log_run && run < runs; ++i) {
        total = P::merge(total, slots[(run << log_run) + (i ^ skew)]);
      }
      CUSMITH_NO_UNROLL
      for (u32 step = 1; step < 1U << log_lanes; step *= 2) {
        total = P::merge(total, shuffle(whole_warp, total, this_lane() ^ step));
      }
      if (run % (1U << log_lanes) != 0) total = P::vacant();
    }
    if (total != P::vacant()) P::send(table, keys, run >> log_lanes, total);
    run = run + blockDim.x < end ? run + blockDim.x : threadIdx.x;
  }
}

template <class P, class Pass>
__global__ __launch_bounds__(most_threads) void copies_kernel(typename P::element* table, Pass in,
                                                              copies_layout layout) {
  using partial = typename P::partial;
  constexpr int held = held_for_copies<partial>;
  const u32 first_key = blockIdx.y * layout.keys;
  const u32 keys = smaller(layout.keys, in.keys() - first_key);
  const u32 copies = 1U << layout.log_copies;
  const u32 copy = threadIdx.x % copies;
  const u32 span = layout.span * 32 * held;
  u32 start = (blockIdx.x * (most_threads / 32) + this_warp()) * span;

  gatherer<P> mine(pinned_dynamic_memory(), keys * copies);
  mine.template gather<held>([&](batch<partial, held>& updates) {
    if (start >= in.elements()) return false;
    updates = lifted<P>(read_batch<typename P::operand, held, run_length>(in, start));
    start += 32 * held;
    if ((start & (span - 1)) == 0) start += (gridDim.x * (most_threads / 32) - 1) * span;
    condense<P>(updates);
    // A key outside the share, and `nowhere`, come out too large.
    CUSMITH_UNROLL
    for (u32& key : updates.keys) key = key * copies + (copy - first_key * copies);
    return true;
  });
  flush_copies<P>(table + first_key, keys, layout.log_copies, mine.slots());
}

/// How many shares a table of `keys` is cut into, so that one fits shared memory.
inline u64 shares_of(u64 keys, size_t partial_bytes, const context& on) {
  return larger(divide_up(keys, most_gathered(on.shared_bytes, partial_bytes)), 1);
}

template <class P, class Pass>
cudaError_t run_copies(typename P::element* table, const Pass& in, const context& on) {
  constexpr size_t slot_bytes = sizeof(typename P::partial);
  const auto shares = static_cast<u32>(shares_of(in.keys(), slot_bytes, on));
  const u32 blocks = smaller(on.blocks_for(in.elements(), on.tuned.least_in_copies_block),
                             larger(on.multiprocessors / shares, 1));
  copies_layout layout{divide_up(in.keys(), shares), 0, 1};
  // More slots than a block has updates would only take time to clear.
  const u64 room =
      smaller(in.elements() / blocks,
              most_gathered(smaller(on.tuned.most_copied_bytes, on.shared_bytes), slot_bytes));
  while ((2U << layout.log_copies) <= most_threads &&
         (u64{layout.keys} << (layout.log_copies + 1)) <= room) {
    ++layout.log_copies;
  }
  // A power of two, and small enough for the warps to get about equal shares.
  const u64 batches =
      in.elements() / (blocks * most_threads * held_for_copies<typename P::partial>);
  layout.span =
      static_cast<u32>(power_of_two_up_to(smaller(batches / 7, on.tuned.batches_in_span)));
  const size_t bytes = gatherer_bytes(layout.keys << layout.log_copies, slot_bytes);
  return on.launch(copies_kernel<P, Pass>, {{blocks, shares}, most_threads, bytes}, table, in,
                   layout);
}

}  // namespace cusmith::detail::scattering
