// The method for a table that fits shared memory: each block gathers its updates in copies of it.
#pragma once

#include "gatherer.cuh"

namespace cusmith::detail::scattering {

/// A block holds `share` keys: the `blockIdx.y`-th such share of the table.
template <class P, class Pass>
__global__ __launch_bounds__(most_threads) void copies_kernel(typename P::element* table, Pass in,
                                                              u32 share, u32 copies) {
  using partial = typename P::partial;
  constexpr int held = held_for_copies<partial>;
  const u32 first_key = blockIdx.y * share;
  u32 start = (blockIdx.x * most_threads + 32 * this_warp()) * held;
  gatherer<P> mine(pinned_dynamic_memory(), smaller(share, in.keys() - first_key), copies);
  mine.template gather<held>([&](batch<partial, held>& updates) {
    if (start >= in.elements()) return false;
    updates = lifted<P>(read_batch<typename P::operand, held, run_length>(in, start));
    start += gridDim.x * most_threads * held;
    if (copies < copies_without_condensing) condense<P>(updates);
    // A key outside the share, and `nowhere`, come out too large.
    CUSMITH_UNROLL
    for (u32& key : updates.keys) key -= first_key;
    return true;
  });
  mine.send(table + first_key);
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
  const u32 share = divide_up(in.keys(), shares);
  // More slots than a block has updates would only take time to clear.
  const u32 room =
      smaller(in.elements() / blocks,
              most_gathered(smaller(on.tuned.most_copied_bytes, on.shared_bytes), slot_bytes));
  const auto copies =
      static_cast<u32>(power_of_two_up_to(smaller(room / larger(share, 1), most_threads)));
  return on.launch(copies_kernel<P, Pass>,
                   {{blocks, shares}, most_threads, gatherer_bytes(share * copies, slot_bytes)},
                   table, in, share, copies);
}

}  // namespace cusmith::detail::scattering
