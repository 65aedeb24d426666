// The first half of the method `grouped`: a counting sort of the updates by row, in three kernels.
// They rank each update within its row, find where each row starts, and place the updates.
// They also cut the result into segments, so that no team has too much of it.
#pragma once

#include "../../block/key_cache.cuh"
#include "../accumulators/accumulator.cuh"
#include "../sources/updates.cuh"
#include "../tuning/kernels.cuh"

namespace cusmith::detail::scattering {

/// The updates of one row. It starts as zeros.
struct alignas(8) row_group {
  /// Their number; later, where they start in the order.
  u32 size_or_start;
  /// In a hash table, the row plus one; later, the row's slot if it is split, or `no_key`.
  u32 row_or_slot;
};

/// The updates `order[first]` to `order[end - 1]`, which one team reduces. They are all that their
/// row has, unless that is split into several segments and has a `slot`.
struct alignas(16) segment {
  u32 first;
  u32 end;
  u32 row;
  u32 slot;
};

struct alignas(16) grouping_counts {
  u32 ordered;
  u32 long_segments;
  u32 short_segments;
  u32 split_rows;
};

struct grouping_layout {
  /// Long segments are listed from the front and short ones from the back, so that the long start
  /// first.
  CUSMITH_DEVICE segment segment_at(u32 number, u32 long_ones) const {
    return segments[number < long_ones ? number : most_segments - 1 - (number - long_ones)];
  }

  /// The groups follow these, so that one kernel clears both.
  grouping_counts* counts = nullptr;
  /// A group for each row of the window; or, if that has far more rows than there are updates, a
  /// hash table of a power of two of them.
  row_group* groups = nullptr;
  u32 group_count = 0;
  /// For each update: its rank in its group; and that group, if they are hashed.
  u32* ranks = nullptr;
  u32* hashed_groups = nullptr;
  /// The updates' numbers, row by row.
  u32* order = nullptr;
  segment* segments = nullptr;
  u32 most_segments = 0;
  /// A row with more updates is split into segments of `1 << split_bits`.
  u32 longest_whole = 0;
  u32 split_bits = 0;
  /// For each split row, where its segments start in the list. The totals have its row and size.
  u32* first_segments = nullptr;
};

/// Linear probing, after MurmurHash3's finalizer: with a mere product, some strides would cluster.
CUSMITH_DEVICE u32 find_group(const grouping_layout& layout, u32 row) {
  if (layout.hashed_groups == nullptr) return row;
  u32 hash = (row ^ row >> 16) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  for (hash ^= hash >> 16;; ++hash) {
    const u32 group = hash & (layout.group_count - 1);
    const u32 owner = compare_and_swap_word<with_result<on_device>>(
        &layout.groups[group].row_or_slot, 0U, row + 1);
    if (owner == 0 || owner == row + 1) return group;
  }
}

namespace {

/// A block counts its rows in a cache first, so that a busy row costs it one global atomic.
template <class Index>
__global__ __launch_bounds__(simple_threads) void rank_kernel(pass_indices<Index> in,
                                                              grouping_layout layout) {
  constexpr u32 held = held_for_ranking;
  constexpr u32 size = simple_threads * held * slots_per_update;
  __shared__ u32 owners[size];
  __shared__ u32 counts[size];
  const key_cache cache{owners, size};
  fill_shared(owners, size, no_key);
  fill_shared(counts, size, 0);
  follow_previous_kernel();
  const u32 first = blockIdx.x * simple_threads * held + threadIdx.x;
  u32 rows[held];
  read_rows(in, first, simple_threads, in.count, rows);
  block::sync();

  u32 slots[held];
  u32 ranks[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    slots[j] = rows[j] != no_key && cache.take(rows[j]) ? cache.slot_of(rows[j]) : no_key;
    sync_lanes(whole_warp);
    const u32 rank = take_rank(counts, slots[j]);
    ranks[j] = slots[j] != no_key ? rank : 0;
  }
  block::sync();
  // A row's first update reserves ranks for all the block's, and tells the others through its slot.
  u32 groups[held] = {};
  u32 bases[held] = {};
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (rows[j] == no_key || ranks[j] != 0) continue;
    groups[j] = find_group(layout, rows[j]);
    bases[j] = count_up(&layout.groups[groups[j]].size_or_start,
                        slots[j] != no_key ? counts[slots[j]] : 1);
  }
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (slots[j] != no_key && ranks[j] == 0)
      owners[slots[j]] = groups[j], counts[slots[j]] = bases[j];
  }
  block::sync();
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    const u32 i = first + j * simple_threads;
    if (i >= in.count) break;
    if (ranks[j] != 0) groups[j] = owners[slots[j]], bases[j] = counts[slots[j]];
    layout.ranks[i] = bases[j] + ranks[j];
    if (layout.hashed_groups != nullptr)
      layout.hashed_groups[i] = rows[j] != no_key ? groups[j] : no_key;
  }
}

/// Gives each group room in the order, and lists its segments but for those of split rows. Blocks
/// take their room in whatever order they come.
template <class Totals>
__global__ __launch_bounds__(simple_threads) void allot_kernel(grouping_layout layout,
                                                               Totals totals) {
  __shared__ grouping_counts block_starts;
  follow_previous_kernel();
  const u32 number = blockIdx.x * simple_threads + threadIdx.x;
  const row_group group = number < layout.group_count ? layout.groups[number] : row_group{};
  const u32 size = group.size_or_start;
  const bool splits = size > layout.longest_whole;
  const bool is_long = splits || size > longest_short_segment;
  const u32 long_ones = splits ? ((size - 1) >> layout.split_bits) + 1 : is_long ? 1 : 0;
  const prefix_sum<u32> updates = scan_threads(size);
  if (updates.total == 0) return;
  const prefix_sum<u32> longs = any_in_block(is_long) ? scan_threads(long_ones) : prefix_sum<u32>{};
  block::sync();
  // One scan counts short segments in the low half of a word, and split rows in the high half.
  const prefix_sum<u32> rows = scan_threads(splits                      ? 1U << 16
                                            : both(size != 0, !is_long) ? 1U
                                                                        : 0U);
  if (threadIdx.x < 4) {
    const u32 own = threadIdx.x == 0   ? updates.total
                    : threadIdx.x == 1 ? longs.total
                    : threadIdx.x == 2 ? rows.total & 0xFFFF
                                       : rows.total >> 16;
    reinterpret_cast<u32*>(&block_starts)[threadIdx.x] =
        count_up(reinterpret_cast<u32*>(layout.counts) + threadIdx.x, own);
  }
  block::sync();
  if (size == 0) return;
  const u32 place =
      is_long ? block_starts.long_segments + longs.before
              : layout.most_segments - 1 - (block_starts.short_segments + (rows.before & 0xFFFF));
  segment mine{block_starts.ordered + updates.before, 0,
               layout.hashed_groups != nullptr ? group.row_or_slot - 1 : number,
               splits ? block_starts.split_rows + (rows.before >> 16) : no_key};
  mine.end = mine.first + size;
  layout.groups[number] = {mine.first, mine.slot};
  if (mine.slot == no_key) {
    layout.segments[place] = mine;
  } else {
    layout.first_segments[mine.slot] = place;
    totals.owners[mine.slot] = mine.row;
    totals.counts[mine.slot] = size;
  }
}

/// The first update of each segment of a split row lists that. This also clears such rows' totals.
template <class Index>
__global__ __launch_bounds__(simple_threads) void place_kernel(pass_indices<Index> in,
                                                               grouping_layout layout,
                                                               totals_table totals) {
  constexpr u32 held = held_for_placing;
  follow_previous_kernel();
  const u32 cells = totals.cells_in_use();
  const u32 first = blockIdx.x * simple_threads * held + threadIdx.x;
  u32 ranks[held];
  u32 numbers[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    const u32 i = smaller(first + j * simple_threads, in.count - 1);
    load_once<1>(ranks + j, layout.ranks + i);
    if (layout.hashed_groups != nullptr)
      numbers[j] = i == first + j * simple_threads ? layout.hashed_groups[i] : no_key;
  }
  if (layout.hashed_groups == nullptr) read_rows(in, first, simple_threads, in.count, numbers);
  row_group groups[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) groups[j] = layout.groups[numbers[j] != no_key ? numbers[j] : 0];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (numbers[j] == no_key) continue;
    const u32 start = groups[j].size_or_start;
    const u32 slot = groups[j].row_or_slot;
    const u32 length = 1U << layout.split_bits;
    layout.order[start + ranks[j]] = first + j * simple_threads;
    if (slot == no_key || (ranks[j] & (length - 1)) != 0) continue;
    layout.segments[layout.first_segments[slot] + (ranks[j] >> layout.split_bits)] = {
        start + ranks[j], start + smaller(ranks[j] + length, totals.counts[slot]),
        totals.owners[slot], slot};
  }
  totals.clear(cells);
}

}  // namespace
}  // namespace cusmith::detail::scattering
