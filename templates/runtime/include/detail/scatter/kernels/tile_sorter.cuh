// A counting sort of a tile of updates by bucket, in shared memory and from there into scratch.
#pragma once

#include "partition_layout.cuh"

namespace cusmith::detail::scattering {

CUSMITH_FUNCTION u32 tile_sorter_bytes(const partition_layout& layout, u32 partial_bytes) {
  return (layout.tile_size + 32) * partial_bytes +
         (layout.tile_size + layout.bins() + 3 * layout.buckets) * 4;
}

template <class T>
CUSMITH_DEVICE void write_out(T* to, const T* from, u32 count) {
  CUSMITH_NO_UNROLL
  for (u32 i = threadIdx.x; i * 16 < count * sizeof(T); i += blockDim.x) {
    store_once(reinterpret_cast<chunk<16>*>(to) + i, reinterpret_cast<const chunk<16>*>(from)[i]);
  }
}

/// A block's shared memory, and the steps of sorting a tile there.
template <class Partial>
class tile_sorter {
 public:
  CUSMITH_DEVICE explicit tile_sorter(const partition_layout& layout)
      : layout_(layout),
        values_(static_cast<Partial*>(pinned_dynamic_memory())),
        keys_(reinterpret_cast<u32*>(values_ + layout.tile_size + 32)),
        counts_(keys_ + layout.tile_size),
        sizes_(counts_ + layout.bins()),
        inverted_first_tiles_(sizes_ + layout.buckets),
        end_tiles_(inverted_first_tiles_ + layout.buckets) {
    clear_counts();
    fill_shared(sizes_, 3 * layout.buckets, 0);
  }

  /// Room that is free between tiles, after a barrier.
  CUSMITH_DEVICE u32* keys() const { return keys_; }
  CUSMITH_DEVICE Partial* values() const { return values_; }

  /// Counts the batch's updates by bucket. Each key becomes its bucket, above its 16-bit offset.
  template <int N>
  CUSMITH_DEVICE void count(batch<Partial, N>& held) const {
    const u32 spare = (layout_.buckets + this_lane()) * layout_.bucket_keys;
    CUSMITH_UNROLL
    for (u32& key : held.keys) {
      key = smaller(key, spare);
      const u32 bucket = layout_.by_bucket(key);
      count_up(counts_ + bucket, 1);
      key += bucket * (0x10000 - layout_.bucket_keys);
    }
  }

  /// The whole block marks a tile as having no updates.
  CUSMITH_DEVICE void write_empty(u32 tile) const {
    u16* const starts = layout_.starts + size_t{tile} * (layout_.buckets + 1);
    CUSMITH_NO_UNROLL
    for (u32 b = threadIdx.x; b <= layout_.buckets; b += blockDim.x) starts[b] = 0;
  }

  /// After a barrier, the whole block sorts the batches that were `counted`, and writes them as
  /// tile number `tile`. Its shared memory is in use until the next barrier.
  template <int N>
  CUSMITH_DEVICE void write(u32 tile, batch<Partial, N>& held, bool counted) const {
    const u32 bounds = layout_.buckets + 1;
    u16* const starts = layout_.starts + size_t{tile} * bounds;
    scan_in_place(counts_, layout_.bins());
    CUSMITH_NO_UNROLL
    for (u32 b = threadIdx.x; b < bounds; b += blockDim.x) {
      starts[b] = static_cast<u16>(counts_[b]);
      const u32 size = b < layout_.buckets ? counts_[b + 1] - counts_[b] : 0;
      if (size == 0) continue;
      if (sizes_[b] == 0) inverted_first_tiles_[b] = ~tile;
      sizes_[b] += size;
      end_tiles_[b] = tile + 1;
    }
    const auto count = static_cast<u32>(round_up(counts_[layout_.buckets], 8));
    block::sync();

    if (counted) {
      // Shared memory serves the lanes with one counter in turn, so where many have one bucket, the
      // warp numbers its updates by itself.
      const u32 bucket = shuffle(whole_warp, held.keys[0] >> 16, tile);
      if (count_lanes(ballot(whole_warp, held.keys[0] >> 16 == bucket)) < lanes_with_bucket) {
        CUSMITH_UNROLL
        for (int first = 0; first < N; first += run_length) {
          place_run(held.keys + first, held.values + first,
                    [&](u32 key) { return count_up(counts_ + (key >> 16), 1); });
        }
      } else {
        place_with_busy_bucket(held, bucket);
      }
    }
    block::sync();
    clear_counts();
    write_out(layout_.offsets + size_t{tile} * layout_.tile_size, offsets(), count);
    write_out(static_cast<Partial*>(layout_.values) + size_t{tile} * layout_.tile_size, values_,
              count);
  }

  /// The whole block calls this after its last tile.
  CUSMITH_DEVICE void publish_counters() const {
    block::sync();
    for (u32 b = threadIdx.x; b < layout_.buckets; b += blockDim.x) {
      if (sizes_[b] == 0) continue;
      count_up(layout_.sizes + b, sizes_[b]);
      raise_to(layout_.inverted_first_tiles() + b, inverted_first_tiles_[b]);
      raise_to(layout_.end_tiles() + b, end_tiles_[b]);
    }
  }

 private:
  /// The spare buckets tend to be equally long. One update more puts their starts in different
  /// banks.
  CUSMITH_DEVICE void clear_counts() const {
    CUSMITH_NO_UNROLL
    for (u32 b = threadIdx.x; b < layout_.bins(); b += blockDim.x)
      counts_[b] = b < layout_.buckets ? 0 : 1;
  }

  CUSMITH_DEVICE u16* offsets() const { return reinterpret_cast<u16*>(keys_); }

  template <class PlaceOf>
  CUSMITH_DEVICE void place_run(const u32* keys, const Partial* values, PlaceOf place_of) const {
    u32 places[run_length];
    CUSMITH_UNROLL
    for (int j = 0; j < run_length; ++j) places[j] = place_of(keys[j]);
    CUSMITH_UNROLL
    for (int j = 0; j < run_length; ++j) {
      offsets()[places[j]] = static_cast<u16>(keys[j]);
      values_[places[j]] = values[j];
    }
  }

  template <int N>
  CUSMITH_DEVICE void place_with_busy_bucket(batch<Partial, N>& held, u32 bucket) const {
    u32 mine = 0;
    CUSMITH_UNROLL
    for (const u32 key : held.keys) mine += key >> 16 == bucket ? 1 : 0;
    const u32 up_to_mine = inclusive_sum(mine);
    u32 next =
        shuffle(whole_warp, this_lane() == 31 ? count_up(counts_ + bucket, up_to_mine) : 0, 31);
    CUSMITH_NO_UNROLL
    for (int done = 0; done < N; done += run_length) {
      place_run(held.keys, held.values, [&](u32 key) {
        const lane_set busy = ballot(whole_warp, key >> 16 == bucket);
        const u32 among_busy = next + count_lanes(busy & ~(whole_warp << this_lane()));
        next += count_lanes(busy);
        return key >> 16 == bucket ? among_busy : count_up(counts_ + (key >> 16), 1);
      });
      advance<run_length>(held.keys);
      advance<run_length>(held.values);
    }
  }

  const partition_layout& layout_;
  Partial* values_;
  u32* keys_;
  u32* counts_;
  /// What this block's tiles add to the layout's counters. It takes them in rising order.
  u32* sizes_;
  u32* inverted_first_tiles_;
  u32* end_tiles_;
};

}  // namespace cusmith::detail::scattering
