// The method `partitioned`, where the updates don't all fit scratch and each bucket should still be
// visited once. A histogram of the buckets lets the device cut the table into windows whose updates
// fit. For each window, the input is read again, and the updates that fall into it are partitioned.
#pragma once

#include "../../platform/instructions/add_u64.cuh"
#include "../sources/updates.cuh"
#include "tile_sorter.cuh"

namespace cusmith::detail::scattering {

/// A warp's updates of one window, in full batches. Warps take pieces of the block's input as they
/// need them, so they all run out together, and only a block's last two tiles aren't full.
template <class A, class Pass, int N>
class selecting_reader {
  using partial = typename A::partial;
  static constexpr int at_once = smaller(N, 8);

 public:
  /// `keys` and `values` have room for a batch of the warp. `next_piece` starts as the number of
  /// warps.
  CUSMITH_DEVICE selecting_reader(const Pass& in, key_window window, u32* keys, partial* values,
                                  u32* next_piece)
      : in_(in),
        window_(window),
        keys_(keys),
        values_(values),
        next_piece_(next_piece),
        start_(start_of(this_warp())) {}

  /// False if the batch is empty.
  CUSMITH_DEVICE bool read(batch<partial, N>& held) {
    u32 filled = 0;
    while (filled < 32 * N && start_ < in_.elements()) {
      if (in_.width > at_once && !has_selected_row()) {
        next_piece();
        continue;
      }
      auto piece = read_batch<A, at_once>(in_, start_);
      if (in_.width <= at_once)
        prefetch_batch<at_once>(in_, start_ + gridDim.x * blockDim.x * at_once);
      CUSMITH_UNROLL
      for (u32& key : piece.keys)
        key = key - window_.first_key < window_.keys ? key - window_.first_key : no_key;
      const u32 selected = compact(piece, [&](u32 rank, int j) {
        const u32 at = filled + rank - taken_;
        if (rank >= taken_ && at < 32 * N) keys_[at] = piece.keys[j], values_[at] = piece.values[j];
      });
      const u32 fitting = smaller(selected - taken_, 32 * N - filled);
      filled += fitting;
      taken_ += fitting;
      // What didn't fit is read again for the next batch.
      if (taken_ < selected) break;
      taken_ = 0;
      next_piece();
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      const u32 at = 32 * j + this_lane();
      held.keys[j] = at < filled ? keys_[at] : no_key;
      held.values[j] = at < filled ? values_[at] : partial{};
    }
    return filled != 0;
  }

 private:
  CUSMITH_DEVICE void next_piece() {
    start_ = start_of(shuffle(whole_warp, this_lane() == 0 ? count_up(next_piece_, 1) : 0, 0));
  }

  /// For a piece with no more rows than lanes: whether any reaches into the window. Most don't, and
  /// their values needn't be read.
  CUSMITH_DEVICE bool has_selected_row() const {
    const u32 end = in_.by_width(smaller(start_ + 32 * at_once, in_.elements()) - 1) + 1;
    u32 row[1];
    read_rows(in_.index, in_.by_width(start_) + this_lane(), 0, end, row);
    const u32 last_key = row[0] * in_.width + in_.width - 1;
    return any(whole_warp,
               both(row[0] != no_key, last_key - window_.first_key < window_.keys + in_.width - 1));
  }

  CUSMITH_DEVICE static u32 start_of(u32 piece) {
    const u32 warps = blockDim.x / 32;
    return ((piece / warps * gridDim.x + blockIdx.x) * warps + piece % warps) * (32 * at_once);
  }

  const Pass& in_;
  key_window window_;
  u32* keys_;
  partial* values_;
  u32* next_piece_;
  /// The piece that the warp is at, and how many of its selected updates earlier batches have had.
  u32 start_;
  u32 taken_ = 0;
};

namespace {

/// Counts the updates of each bucket. A block takes the `blockIdx.y`-th band of `band` buckets.
template <class Pass>
__global__ __launch_bounds__(most_threads) void histogram_kernel(Pass in, divider by_bucket,
                                                                 u64* sizes, u32 band) {
  constexpr int held = 16;
  auto* const counts = static_cast<u32*>(pinned_dynamic_memory());
  fill_shared(counts, band, 0);
  follow_previous_kernel();
  block::sync();
  for (u32 start = (blockIdx.x * most_threads + 32 * this_warp()) * held; start < in.elements();
       start += gridDim.x * most_threads * held) {
    const auto updates = read_batch<no_values, held>(in, start);
    CUSMITH_UNROLL
    for (const u32 key : updates.keys) {
      const u32 bin = by_bucket(key) - blockIdx.y * band;
      if (both(key != no_key, bin < band)) count_up(counts + bin, 1);
    }
  }
  block::sync();
  for (u32 bin = threadIdx.x; bin < band; bin += blockDim.x) {
    if (counts[bin] != 0)
      native<add_u64>(sizes + blockIdx.y * band + bin, counts[bin], on_device{});
  }
}

/// One warp packs consecutive buckets into windows of at most `capacity` updates and
/// `layout.buckets` buckets. The windows that it doesn't need stay empty.
template <class Size>
__global__ void choose_windows_kernel(const Size* sizes, u32 keys, partition_layout layout,
                                      u64 capacity, key_window* windows) {
  follow_previous_kernel();
  const u32 buckets = divide_up(keys, layout.bucket_keys);
  for (u32 first = 0, end = 0; first < buckets; first = end) {
    const u32 limit = smaller(first + layout.buckets, buckets);
    u64 room = capacity;
    // Thirty-two buckets at a time while they fit, and then one at a time.
    for (u32 step = 32; end < limit;) {
      const bool counts = this_lane() < step && end + this_lane() < limit;
      const u64 added = reduce_lanes<integer<u64>::add>(counts ? sizes[end + this_lane()] : u64{0});
      if (added <= room) {
        room -= added;
        end = smaller(end + step, limit);
      } else if (step == 1) {
        break;
      } else {
        step = 1;
      }
    }
    const bool oversize = end == first;
    end += oversize ? 1 : 0;
    const u32 first_key = first * layout.bucket_keys;
    if (this_lane() == 0)
      *windows = {first_key, smaller(end * layout.bucket_keys, keys) - first_key, oversize};
    ++windows;
  }
}

template <class A, class Pass>
__global__ __launch_bounds__(most_threads) void selecting_partition_kernel(
    Pass in, partition_layout layout) {
  using partial = typename A::partial;
  constexpr int held = held_for_partition(sizeof(partial));
  __shared__ u32 next_piece;
  __shared__ u32 tile;
  follow_previous_kernel();
  const key_window window = *layout.window;
  if (window.keys == 0 || window.oversize) return;
  const tile_sorter<partial> sorter(layout);
  if (threadIdx.x == 0) next_piece = blockDim.x / 32;
  const u32 of_warp = this_warp() * (32 * held);
  selecting_reader<A, Pass, held> reader(in, window, sorter.keys() + of_warp,
                                         sorter.values() + of_warp, &next_piece);
  for (;;) {
    block::sync();
    batch<partial, held> updates;
    if (!any_in_block(reader.read(updates))) break;
    if (threadIdx.x == 0) tile = count_up(layout.tiles_written(), 1);
    sorter.count(updates);
    block::sync();
    sorter.write(tile, updates, true);
  }
  sorter.publish_counters();
}

}  // namespace
}  // namespace cusmith::detail::scattering
