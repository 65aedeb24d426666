// Comes before partitioning. Each block samples a stretch of the input. If a few keys have much of
// it, the block takes the stretch: it gathers those keys in a cache, and sends the rest straight to
// the table. That is the faster way while the table's atomics are instructions that hit the L2
// cache.
#pragma once

#include "../reducer/key_cache.cuh"
#include "gatherer.cuh"
#include "partition.cuh"

namespace cusmith::detail::scattering {

template <class P>
inline constexpr bool takes_skewed_stretches = P::rule::direct;

/// The whole block compares updates from all over `[first, end)`, and leaves the cache dirty.
template <class Index>
CUSMITH_DEVICE bool is_skewed(const pass_indices<Index>& in, u32 first, u32 end, key_cache cache) {
  u32 pair[2];
  read_rows(in, first + (end - first) / blockDim.x * threadIdx.x, 1, end, pair);
  fill_shared(cache.owners, smaller(cache.size, 8 * blockDim.x), nowhere);
  // Sorted keys repeat too, but partitioning has a quicker way with them.
  const u32 in_order = count_in_block(pair[1] - pair[0] <= 1);
  cache.size = smaller(cache.size, 8 * blockDim.x);
  const u32 repeats = count_in_block(cache.sees_again(pair[0]));
  return 100 * repeats >= skewed_percent * blockDim.x && 2 * in_order < blockDim.x;
}

/// Turns each key into its slot; or, if another key has that, sends the update and ignores it.
template <class P, class Partial, int N>
CUSMITH_DEVICE void send_misses(typename P::element* table, u32 size, key_cache cache,
                                batch<Partial, N>& held) {
  u32 owners[N];
  bool unowned = false;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    owners[j] = cache.owner_for(held.keys[j]);
    unowned |= owners[j] == nowhere;
  }
  if (any(whole_warp, unowned)) {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      if (owners[j] == nowhere) owners[j] = cache.claim(held.keys[j]);
    }
  }
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const u32 key = held.keys[j];
    if (key != nowhere && key != owners[j]) P::send(table, size, key, held.values[j]);
    held.keys[j] = key != nowhere && key == owners[j] ? cache.slot_of(key) : nowhere;
  }
  sync_lanes(whole_warp);
}

/// The pass has a width of 1 or 2. This also clears the buckets' totals, and sets `layout.taken`.
template <class P, class Pass>
__global__ __launch_bounds__(most_threads) void skewed_kernel(typename P::element* table, Pass in,
                                                              partition<typename P::partial> layout,
                                                              u32 slots) {
  using partial = typename P::partial;
  constexpr int held = held_for_copies<partial>;
  const u32 bounds = layout.buckets + 1;
  for (u32 b = blockIdx.x * blockDim.x + threadIdx.x; b < bounds; b += gridDim.x * blockDim.x) {
    layout.totals[b] = 0;
  }
  const u32 first_tile = static_cast<u32>(u64{layout.tiles} * blockIdx.x / gridDim.x);
  const u32 end_tile = static_cast<u32>(u64{layout.tiles} * (blockIdx.x + 1) / gridDim.x);
  const u32 first = first_tile * layout.tile_size();
  const u32 end = smaller(end_tile * layout.tile_size(), in.elements());
  const key_cache cache{static_cast<u32*>(pinned_dynamic_memory()), slots};
  const bool takes = is_skewed(in.index, in.by_width(first), in.by_width(end), cache);
  for (u32 tile = first_tile + threadIdx.x; tile < end_tile; tile += blockDim.x)
    layout.taken[tile] = takes;
  if (!takes) return;
  for (u32 i = first_tile * bounds + threadIdx.x; i < end_tile * bounds; i += blockDim.x)
    layout.starts[i] = 0;

  fill_shared(cache.owners, slots, nowhere);
  gatherer<P> mine(cache.owners + slots, slots);
  u32 start = first + this_warp() * (32 * held);
  mine.template gather<held>([&](batch<partial, held>& updates) {
    if (start >= end) return false;
    updates = lifted<P>(read_batch<typename P::operand, held, run_length>(in, start));
    start += blockDim.x * held;
    condense<P>(updates);
    send_misses<P>(table, in.keys(), cache, updates);
    return true;
  });
  CUSMITH_NO_UNROLL
  for (u32 slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    if (cache.owners[slot] != nowhere)
      P::send(table, in.keys(), cache.owners[slot], mine.total(slot));
  }
}

template <class P, class Pass>
cudaError_t run_skewed(typename P::element* table, const Pass& in,
                       const partition<typename P::partial>& layout, const context& on) {
  constexpr size_t slot_bytes = sizeof(typename P::partial);
  const size_t room = on.shared_bytes - gatherer_bytes(0, slot_bytes);
  const auto slots = static_cast<u32>(room / (slot_bytes + sizeof(u32)) / 32 * 32);
  const size_t bytes = slots * sizeof(u32) + gatherer_bytes(slots, slot_bytes);
  const u32 blocks = on.blocks_for(layout.tiles, on.tuned.fewest_tiles_in_stretch);
  return on.launch(skewed_kernel<P, Pass>, {blocks, most_threads, bytes}, table, in, layout, slots);
}

}  // namespace cusmith::detail::scattering
