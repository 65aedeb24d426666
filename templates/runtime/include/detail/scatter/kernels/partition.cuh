// The first half of the method `partitioned`: sorts the input, tile by tile.
#pragma once

#include "sending.cuh"
#include "survey.cuh"
#include "tile_sorter.cuh"

namespace cusmith::detail::scattering {

/// Tells when a warp's keys run through the table in order. The table's own atomics are then faster
/// than partitioning, unless the same keys keep coming back.
class order_watch {
 public:
  CUSMITH_DEVICE bool in_order(const u32* keys) {
    if (any(whole_warp, both(keys[0] == earlier_, keys[0] != no_key))) wary_ = wary_tiles;
    earlier_ = keys[0];
    if (wary_ == 0) return keys_rise(keys);
    --wary_;
    return false;
  }

 private:
  u32 earlier_ = no_key;
  u32 wary_ = 0;
};

/// The whole warp sends its batch to the table. It is compacted in shared memory first, so that
/// adjacent lanes send adjacent updates.
template <class A, class Partial, int N>
CUSMITH_DEVICE void send_in_order(typename A::element* table, u32 size,
                                  const batch<Partial, N>& held, u32* keys, Partial* values) {
  const u32 count = compact(held, [&](u32 at, int j) {
    keys[at] = held.keys[j];
    values[at] = held.values[j];
  });
  CUSMITH_NO_UNROLL
  for (u32 first = 0; first < count; first += 32) {
    const u32 i = smaller(first + this_lane(), count - 1);
    A::send_lanes(table, size, keys[i], i == first + this_lane(), values[i]);
  }
}

namespace {

template <class A, class Pass>
__global__ __launch_bounds__(most_threads) void partition_kernel(output<typename A::element> to,
                                                                 Pass in, partition_layout layout,
                                                                 survey_results survey) {
  using partial = typename A::partial;
  constexpr int held = held_for_partition(sizeof(partial));
  follow_previous_kernel();
  if constexpr (A::shares != sharing::in_place) {
    if (layout.is_ordered()) return;
    layout = layout.after_check();
  }
  const tile_sorter<partial> sorter(layout);
  if constexpr (A::shares == sharing::in_place) {
    // All blocks move through these tiles together, so that nearby keys are still in the L2 cache.
    const u32 tiles = survey.any_is(verdict::local) ? layout.tiles : 0;
    for (u32 tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
      const u32 first = tile * layout.tile_size;
      const packet_grid elements{0, 0, in.width, in.by_width,
                                 smaller(first + layout.tile_size, in.elements())};
      if (survey.on(first) == verdict::local)
        send_packets<A, 1, smaller(held, 8)>(to, in, elements, first, true);
    }
  }
  if (!survey.any_is(verdict::partition)) return;
  [[maybe_unused]] order_watch watch;
  bool in_use = true;
  for (u32 tile = blockIdx.x; tile < layout.tiles; tile += gridDim.x) {
    if (survey.on(tile * layout.tile_size) != verdict::partition) {
      sorter.write_empty(tile);
      continue;
    }
    const u32 of_warp = this_warp() * (32 * held);
    const u32 start = tile * layout.tile_size + of_warp;
    auto updates = read_batch<A, held>(in, start);
    bool in_order = false;
    if constexpr (A::shares == sharing::in_place) in_order = watch.in_order(updates.keys);
    A::merge_repeats(updates);
    // Sorting a tile takes long enough for memory to fall idle.
    if (!in_order) prefetch_batch<held>(in, start + gridDim.x * layout.tile_size);
    if (in_use) block::sync();
    if (!in_order) {
      sorter.count(updates);
    } else if constexpr (A::shares == sharing::in_place) {
      send_in_order<A>(to.table, in.keys(), updates, sorter.keys() + of_warp,
                       sorter.values() + of_warp);
    }
    in_use = any_in_block(!in_order);
    if (in_use) {
      sorter.write(tile, updates, !in_order);
    } else {
      sorter.write_empty(tile);
    }
  }
  sorter.publish_counters();
}

}  // namespace
}  // namespace cusmith::detail::scattering
