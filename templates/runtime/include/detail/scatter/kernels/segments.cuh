// Updates that are sorted by row, cut into segments so that no warp has too many of them. Both a
// plan and the method `grouped` make these lists, and segmented.cuh reduces them.
#pragma once

#include "../../block/scan.cuh"
#include "../../platform/lane_keys.cuh"
#include "../sizes.cuh"
#include "../tuning/kernels.cuh"

namespace cusmith::detail::scattering {

/// The updates at the positions `[first, end)` of the order. A row that is split is listed once for
/// each `piece`: `first` is then where that starts, and `end` still the row's.
struct alignas(16) segment {
  u32 first;
  u32 end;
  u32 row;
  u32 piece;
};

/// The lengths of the lists.
struct alignas(16) segment_counts {
  u32 long_rows;
  u32 short_rows;
  u32 pieces;
  u32 pieces_of_longest;
};

/// It starts as zeros.
struct list_header {
  segment_counts counts;
  u32 updates;
};

/// Host memory for a copy of the counts. Each word has one in its low half, and a ticket above.
struct report_slot {
  static constexpr u32 words = sizeof(segment_counts) / sizeof(u32);
  volatile u64 tagged[words];
};

struct report_target {
  /// By the whole grid.
  CUSMITH_DEVICE void write(const segment_counts& counts) const {
    if (slot != nullptr && blockIdx.x + blockIdx.y == 0 && threadIdx.x < report_slot::words)
      slot->tagged[threadIdx.x] =
          u64{ticket} << 32 | reinterpret_cast<const u32*>(&counts)[threadIdx.x];
  }

  report_slot* slot = nullptr;
  u32 ticket = 0;
};

struct segment_lists {
  list_header* header = nullptr;
  /// What the lists have room for.
  segment_counts most{};
  /// The pieces are listed downwards from here, so that both make one array. Each row's are
  /// adjacent, and in order.
  segment* long_rows = nullptr;
  /// Those that have an update. It is null where they are taken from their bounds.
  segment* short_rows = nullptr;
  u32 longest_short = 0;
  /// A row with more updates is split into pieces of so many.
  u32 longest_whole = 0;
};

/// Where the next of a thread's rows goes: in the order, and in each list of whole rows.
struct list_places {
  u32 position;
  u32 long_row;
  u32 short_row;
};

/// The whole block takes room for rows of these sizes. Blocks get it in whatever order they come,
/// which is roughly their own.
template <int N>
CUSMITH_DEVICE list_places reserve_rows(const segment_lists& lists, const u32 (&sizes)[N]) {
  __shared__ u32 starts[3];
  u32 updates = 0;
  // One scan counts short rows in the low half of a word, and long ones in the high half.
  u32 rows = 0;
  CUSMITH_UNROLL
  for (const u32 size : sizes) {
    updates += size;
    if (size - 1 < lists.longest_whole) rows += size > lists.longest_short ? 1U << 16 : 1;
  }
  const prefix_sum<u32> of_updates = scan_threads(updates);
  block::sync();
  const prefix_sum<u32> of_rows = scan_threads(rows);
  if (threadIdx.x < 3) {
    const u32 own = threadIdx.x == 0   ? of_rows.total >> 16
                    : threadIdx.x == 1 ? of_rows.total & 0xFFFF
                                       : of_updates.total;
    u32* const counter = threadIdx.x == 0   ? &lists.header->counts.long_rows
                         : threadIdx.x == 1 ? &lists.header->counts.short_rows
                                            : &lists.header->updates;
    starts[threadIdx.x] = own != 0 ? count_up(counter, own) : 0;
  }
  block::sync();
  return {starts[2] + of_updates.before, starts[0] + (of_rows.before >> 16),
          starts[1] + (of_rows.before & 0xFFFF)};
}

/// The whole warp lists a row for each lane. No list overflows, even if rows overlap, which offsets
/// that fall make them do until their kernel stops.
CUSMITH_DEVICE void list_row(const segment_lists& lists, list_places& next, u32 row, u32 first,
                             u32 size) {
  const segment mine{first, first + size, row, 0};
  u32 pieces = 0;
  u32 pieces_so_far = 0;
  if (size > lists.longest_whole) {
    pieces = divide_up(size, lists.longest_whole);
    pieces_so_far = count_up(&lists.header->counts.pieces, pieces) + pieces;
    raise_to(&lists.header->counts.pieces_of_longest, pieces);
    if (pieces_so_far > lists.most.pieces) pieces = 0;
  } else if (size > lists.longest_short) {
    if (next.long_row < lists.most.long_rows) lists.long_rows[next.long_row++] = mine;
  } else if (size != 0 && lists.short_rows != nullptr) {
    if (next.short_row < lists.most.short_rows) lists.short_rows[next.short_row++] = mine;
  }

  for (lane_set left = ballot(whole_warp, pieces != 0); left != 0; left &= left - 1) {
    const auto from_lane = [&](u32 value) { return shuffle(whole_warp, value, first_lane(left)); };
    const segment whole{from_lane(mine.first), from_lane(mine.end), from_lane(row),
                        from_lane(pieces)};
    segment* const list = lists.long_rows - from_lane(pieces_so_far);
    for (u32 k = this_lane(); k < whole.piece; k += 32)
      list[k] = {whole.first + k * lists.longest_whole, whole.end, whole.row, k};
  }
}

/// All that a segmented reduction needs to know of the updates' rows.
struct sorted_updates {
  segment_lists lists;
  /// The updates' numbers, row by row; null if that is their own order.
  const u32* order = nullptr;
  /// The bounds of all `rows` rows, where the short ones aren't taken from their list.
  const u32* starts = nullptr;
  const u32* ends = nullptr;
  u32 rows = 0;
};

}  // namespace cusmith::detail::scattering
