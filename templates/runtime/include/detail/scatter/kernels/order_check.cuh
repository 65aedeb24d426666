// Comes before the partitioning of an exact sum, whose terms can't go straight to the table. Where
// the indices are in order, or nearly, each bucket's updates already lie in a range of tiles. This
// finds those ranges from the indices alone, and the buckets are then read from the input itself.
#pragma once

#include "../sources/updates.cuh"
#include "partition_layout.cuh"

namespace cusmith::detail::scattering {
namespace {

/// A block has a thread for every `Held` elements of a tile. It gives up at the first sign of
/// disorder: a tile that spans many buckets, or that starts in a later one than the next tile does.
template <int Held, class Pass>
__global__ __launch_bounds__(most_threads) void order_check_kernel(Pass in,
                                                                   partition_layout layout) {
  // The complement of the tile's lowest key, and its highest.
  __shared__ u32 ends[2];
  follow_previous_kernel();
  for (u32 tile = blockIdx.x; tile < layout.tiles; tile += gridDim.x) {
    if (threadIdx.x < 2) ends[threadIdx.x] = 0;
    const u32 start = tile * layout.tile_size;
    const auto updates = read_batch<no_values, Held>(in, start + 32 * Held * this_warp());
    const bool is_last = tile + 1 == layout.tiles;
    const u32 next_first = is_last
                               ? updates.keys[0]
                               : read_batch<no_values, 1, 1>(in, start + layout.tile_size).keys[0];
    u32 inverted_low = 0;
    u32 high = 0;
    CUSMITH_UNROLL
    for (const u32 key : updates.keys) {
      inverted_low = larger(inverted_low, ~key);
      high = larger(high, key != no_key ? key : 0);
    }
    inverted_low = reduce_lanes<integer<u32>::max>(inverted_low);
    high = reduce_lanes<integer<u32>::max>(high);
    const bool given_up =
        threadIdx.x == 0 && load_word<with_result<on_device>>(layout.disorder) != 0;
    if (any_in_block(given_up)) return;
    if (this_lane() == 0) raise_to(ends, inverted_low), raise_to(ends + 1, high);
    block::sync();

    if (threadIdx.x == 0) {
      const u32 first = layout.by_bucket(~ends[0]);
      const u32 last = layout.by_bucket(ends[1]);
      const bool rises = larger(updates.keys[0], next_first) != no_key &&
                         layout.by_bucket(updates.keys[0]) <= layout.by_bucket(next_first);
      if (!rises || last - first >= most_buckets_in_ordered_tile) raise_to(layout.disorder, 1);
      for (u32 b = first; rises && last - first < most_buckets_in_ordered_tile && b <= last; ++b) {
        count_up(layout.sizes + b, layout.tile_size);
        raise_to(layout.inverted_first_tiles() + b, ~tile);
        raise_to(layout.end_tiles() + b, tile + 1);
      }
    }
    sync_lanes(whole_warp);
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
