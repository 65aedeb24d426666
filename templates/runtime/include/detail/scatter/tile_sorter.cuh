// How a table is cut into buckets, and how a block sorts a tile of updates by bucket into scratch.
#pragma once

#include "condense.cuh"
#include "scan.cuh"
#include "scratch.cuh"

namespace cusmith::detail::scattering {

template <class Partial>
struct partition {
  partition() = default;
  /// Cuts up to `keys` keys into buckets of at most `most_in_bucket`, which is under 2^16.
  partition(u64 keys, u32 most_in_bucket, const context& on) {
    // As many buckets as multiprocessors, or a multiple, leaves none of them idle at the end.
    const u64 wanted = round_up(larger(divide_up(keys, most_in_bucket), 1), on.multiprocessors);
    bucket_keys = static_cast<u32>(smaller(round_up(keys / wanted + 1, 32), most_in_bucket));
    buckets = static_cast<u32>(larger(divide_up(keys, bucket_keys), 1));
    by_bucket = divider(bucket_keys);
    const bool few = buckets <= on.tuned.most_buckets_for_small_blocks;
    threads = few ? on.tuned.partition_threads : most_threads;
    while (threads > 32 && shared_bytes() > on.shared_bytes) threads /= 2;
  }

  CUSMITH_FUNCTION u32 tile_size() const { return threads * held_for_partition<Partial>; }

  /// After the buckets comes a spare one for each lane, which takes the updates to be ignored.
  CUSMITH_FUNCTION u32 counters() const { return buckets + 32; }

  size_t shared_bytes() const {
    return 32 * sizeof(Partial) + tile_size() * (sizeof(Partial) + sizeof(u32)) +
           2 * counters() * sizeof(u32);
  }

  /// The most elements whose tiles fit the share of scratch.
  u64 most_elements(const context& on) const {
    const u64 each = tile_size() * (sizeof(Partial) + sizeof(u16)) + (buckets + 1) * sizeof(u16);
    return larger((on.tuned.scratch_share - on.tuned.scratch_share / 64) / each, 1) * tile_size();
  }

  void place(arena& scratch, u64 elements) {
    tiles = static_cast<u32>(divide_up(elements, tile_size()));
    totals = scratch.take<u32>(buckets + 1);
    taken = scratch.take<bool>(tiles);
    starts = scratch.take<u16>(size_t{tiles} * (buckets + 1));
    offsets = scratch.take<u16>(size_t{tiles} * tile_size());
    values = scratch.take<Partial>(size_t{tiles} * tile_size());
  }

  u32 bucket_keys = 0;
  u32 buckets = 0;
  divider by_bucket;
  u32 threads = 0;
  u32 tiles = 0;
  /// The updates in each bucket; and last, a counter by which blocks take their next job.
  u32* totals = nullptr;
  /// For each tile, whether it is done already (skewed.cuh). Null if none is.
  bool* taken = nullptr;
  /// For each tile, where each bucket starts in it, and where the last ends.
  u16* starts = nullptr;
  /// For each update, its key's place in its bucket, and its value.
  u16* offsets = nullptr;
  Partial* values = nullptr;
};

template <class T>
CUSMITH_DEVICE void write_out(T* to, const T* from, u32 count) {
  CUSMITH_NO_UNROLL
  for (u32 i = threadIdx.x; i * 16 < count * sizeof(T); i += blockDim.x) {
    store_once(reinterpret_cast<chunk<16>*>(to) + i, reinterpret_cast<const chunk<16>*>(from)[i]);
  }
}

/// A block's shared memory, and the steps of sorting a tile there.
template <class P>
class tile_sorter {
  using partial = typename P::partial;

 public:
  CUSMITH_DEVICE explicit tile_sorter(const partition<partial>& layout)
      : layout_(layout),
        values_(static_cast<partial*>(pinned_dynamic_memory())),
        keys_(reinterpret_cast<u32*>(values_ + layout.tile_size() + 32)),
        counts_(keys_ + layout.tile_size()),
        totals_(counts_ + layout.counters()) {
    clear_counts();
    fill_shared(totals_, layout.counters(), 0);
  }

  /// Room that is free between tiles, after a barrier.
  CUSMITH_DEVICE u32* keys() const { return keys_; }
  CUSMITH_DEVICE partial* values() const { return values_; }

  /// Counts the batch's updates by bucket. Each key becomes its bucket, above its 16-bit offset.
  template <int N>
  CUSMITH_DEVICE void count(batch<partial, N>& held) const {
    const u32 spare = (layout_.buckets + this_lane()) * layout_.bucket_keys;
    CUSMITH_UNROLL
    for (u32& key : held.keys) {
      key = smaller(key, spare);
      const u32 bucket = layout_.by_bucket(key);
      count_up(counts_ + bucket, 1);
      key += bucket * (0x10000 - layout_.bucket_keys);
    }
  }

  /// The whole block sorts the batches that were `counted`, and writes them as tile number `tile`.
  /// Gives whether there were any: then its shared memory is in use until the next barrier.
  template <int N>
  CUSMITH_DEVICE bool write(u32 tile, batch<partial, N>& held, bool counted) const {
    const u32 bounds = layout_.buckets + 1;
    u16* const starts = layout_.starts + size_t{tile} * bounds;
    if (!any_in_block(counted)) {
      CUSMITH_NO_UNROLL
      for (u32 b = threadIdx.x; b < bounds; b += blockDim.x) starts[b] = 0;
      return false;
    }
    scan_in_place(counts_, layout_.counters());
    CUSMITH_NO_UNROLL
    for (u32 b = threadIdx.x; b < bounds; b += blockDim.x) {
      starts[b] = static_cast<u16>(counts_[b]);
      totals_[b] += counts_[b];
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
    write_out(layout_.offsets + size_t{tile} * layout_.tile_size(), offsets(), count);
    write_out(layout_.values + size_t{tile} * layout_.tile_size(), values_, count);
    return true;
  }

  /// `totals_` holds sums of starts, so a bucket's total is the difference of two.
  CUSMITH_DEVICE void add_totals() const {
    block::sync();
    for (u32 b = threadIdx.x; b < layout_.buckets; b += blockDim.x) {
      const u32 total = totals_[b + 1] - totals_[b];
      if (total != 0) count_up(layout_.totals + b, total);
    }
  }

 private:
  /// The spare buckets tend to be equally long. One place more puts their starts in different
  /// banks.
  CUSMITH_DEVICE void clear_counts() const {
    CUSMITH_NO_UNROLL
    for (u32 b = threadIdx.x; b < layout_.counters(); b += blockDim.x)
      counts_[b] = b < layout_.buckets ? 0 : 1;
  }

  CUSMITH_DEVICE u16* offsets() const { return reinterpret_cast<u16*>(keys_); }

  template <class PlaceOf>
  CUSMITH_DEVICE void place_run(const u32* keys, const partial* values, PlaceOf place_of) const {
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
  CUSMITH_DEVICE void place_with_busy_bucket(batch<partial, N>& held, u32 bucket) const {
    u32 mine = 0;
    CUSMITH_UNROLL
    for (const u32 key : held.keys) mine += key >> 16 == bucket ? 1 : 0;
    const u32 up_to_mine = warp_prefix(mine);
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

  const partition<partial>& layout_;
  partial* values_;
  u32* keys_;
  u32* counts_;
  u32* totals_;
};

}  // namespace cusmith::detail::scattering
