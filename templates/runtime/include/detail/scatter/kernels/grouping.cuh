// The first half of the method `grouped`: a counting sort of the updates by row, in three kernels.
// They rank each update within its row, find where each row starts, and place the updates.
#pragma once

#include "../../block/key_cache.cuh"
#include "../sources/updates.cuh"
#include "pieces.cuh"

namespace cusmith::detail::scattering {

struct grouping_layout {
  sorted_updates sorted(u32 rows) const {
    return {lists, order, ends != nullptr ? sizes : nullptr, ends, rows};
  }

  /// There is a group for each row of the window; or, if that has far more rows than there are
  /// updates, a hash table of a power of two of them.
  u32 group_count = 0;
  /// For each group: its number of updates, and later where they start in the order. If the groups
  /// are hashed, also its row plus one. These follow the lists' header, so that one kernel clears
  /// all.
  u32* sizes = nullptr;
  u32* owners = nullptr;
  /// Where each group ends, unless the short ones are listed.
  u32* ends = nullptr;
  /// For each update: its rank in its group; and that group, if they are hashed.
  u32* ranks = nullptr;
  u32* hashed_groups = nullptr;
  /// The updates' numbers, row by row.
  u32* order = nullptr;
  segment_lists lists;
};

/// Turns rows into their groups in a hash table, by double hashing. All of a thread's rows probe at
/// once, as each probe is a trip to the L2 cache. The hash is MurmurHash3's finalizer: with a mere
/// product, some strides would cluster.
template <int N>
CUSMITH_DEVICE void find_groups(const grouping_layout& layout, u32 (&rows)[N]) {
  u32 hashes[N];
  u32 wanted[N];
  CUSMITH_UNROLL
  for (u32 j = 0; j < N; ++j) {
    hashes[j] = (rows[j] ^ rows[j] >> 16) * 0x85EBCA6BU;
    hashes[j] = (hashes[j] ^ hashes[j] >> 13) * 0xC2B2AE35U;
    hashes[j] ^= hashes[j] >> 16;
    wanted[j] = rows[j] + 1;
  }
  CUSMITH_NO_UNROLL
  for (bool searching = true; searching;) {
    u32 owners[N] = {};
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      if (wanted[j] == 0) continue;
      rows[j] = hashes[j] & (layout.group_count - 1);
      owners[j] =
          compare_and_swap_word<with_result<on_device>>(layout.owners + rows[j], 0U, wanted[j]);
    }
    searching = false;
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      if (owners[j] == 0 || owners[j] == wanted[j]) wanted[j] = 0;
      hashes[j] += wanted[j] * 0x9E3779B1U >> 7 | 1;
      searching |= wanted[j] != 0;
    }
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
  u32 groups[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) groups[j] = ranks[j] == 0 ? rows[j] : no_key;
  if (layout.owners != nullptr) find_groups(layout, groups);
  u32 bases[held] = {};
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (groups[j] != no_key)
      bases[j] = count_up(layout.sizes + groups[j], slots[j] != no_key ? counts[slots[j]] : 1);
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
    if (layout.hashed_groups != nullptr) layout.hashed_groups[i] = groups[j];
  }
}

/// Gives each group room in the order, and lists its segments.
template <class Layout>
__global__ __launch_bounds__(simple_threads) void allot_kernel(Layout layout) {
  constexpr u32 held = held_for_listing;
  using words = packet<u32, held>;
  follow_previous_kernel();
  const u32 mine = blockIdx.x * simple_threads + threadIdx.x;
  const bool exists = mine * held < layout.group_count;
  const words sizes = exists ? reinterpret_cast<const words*>(layout.sizes)[mine] : words{};
  const words owners = exists && layout.owners != nullptr
                           ? reinterpret_cast<const words*>(layout.owners)[mine]
                           : words{};
  list_places next = reserve_rows(layout.lists, sizes.elements);
  words starts;
  words ends;
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    starts.elements[j] = next.position;
    ends.elements[j] = next.position += sizes.elements[j];
    const u32 row = layout.owners != nullptr ? owners.elements[j] - 1 : mine * held + j;
    list_row(layout.lists, next, row, starts.elements[j], sizes.elements[j]);
  }
  if (!exists || (layout.ends == nullptr && next.position == starts.elements[0])) return;
  reinterpret_cast<words*>(layout.sizes)[mine] = starts;
  if (layout.ends != nullptr) reinterpret_cast<words*>(layout.ends)[mine] = ends;
}

/// This also clears the superaccumulators of an exact sum.
template <class Index>
__global__ __launch_bounds__(simple_threads) void place_kernel(pass_indices<Index> in,
                                                               grouping_layout layout,
                                                               piece_scratch pieces) {
  constexpr u32 held = held_for_placing;
  follow_previous_kernel();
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
  u32 starts[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) starts[j] = layout.sizes[numbers[j] != no_key ? numbers[j] : 0];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (numbers[j] != no_key) layout.order[starts[j] + ranks[j]] = first + j * simple_threads;
  }
  pieces.clear_exact(layout.lists);
}

}  // namespace
}  // namespace cusmith::detail::scattering
