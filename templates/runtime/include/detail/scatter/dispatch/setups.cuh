// How each method is set up for a problem: its passes, its grids, and its arrays in scratch.
// Nothing here calls CUDA. A method that can't be set up has `possible` false, or overflows its
// arena.
#pragma once

#include <math.h>

#include "../kernels/chunked.cuh"
#include "../kernels/direct.cuh"
#include "../kernels/grouping.cuh"
#include "../kernels/privatized.cuh"
#include "partitioned_setup.cuh"
#include "segmented_setup.cuh"

namespace cusmith::detail::scattering {

struct privatized_setup {
  privatized_setup(const problem& size, const machine& on, arena& scratch)
      : most_in_band(size.traits.table.keys_in(on.shared_bytes())),
        cut(passes::of_elements(size, on.tuned, u64{most_in_band} * 0xFFFF)) {
    const unit_costs& costs = on.tuned.costs;
    const bool exact = size.traits.shares == sharing::sparse_totals;
    const u64 keys = cut.rows * size.width;
    const u64 elements = cut.updates * size.width;
    bands = static_cast<u32>(divide_up(keys, most_in_band));
    // More blocks take less of the input each, but each sends all its keys.
    const double alone_time = static_cast<double>(elements) *
                              (exact ? costs.exact_update : costs.private_update) *
                              costs.multiprocessors;
    const double sending_time =
        static_cast<double>(keys) *
        (exact ? 2 * costs.exact_key : costs.atomic_byte * size.traits.partial_bytes);
    blocks = clamped(
        smaller(static_cast<u64>(2 * sqrt(alone_time / sending_time)), divide_up(elements, 4096)),
        1, on.gpu.multiprocessors / bands);
    const bool leaves_tables = size.traits.shares == sharing::own_tables;
    if (leaves_tables)
      blocks = clamped(slots_in(scratch.room(), band_of(keys), size.traits) / bands, 1, blocks);
    if (exact) {
      const bool has_room = slots_in(scratch.room(), size.width, size.traits) >= cut.rows;
      const bool pays = alone_time > alone_time / blocks + 3 * costs.launch + sending_time * blocks;
      layout.alone = cut.for_each_window == 1 && !(has_room && pays);
      possible = layout.alone || has_room;
      if (layout.alone) blocks = 1;
      if (!layout.alone) totals = take_totals(scratch, cut.rows, size.width, size.traits);
    } else {
      layout.alone = blocks == 1;
    }
    // A block that has all the input anyway can leave some of the keys to idle multiprocessors.
    if (layout.alone) bands = larger(bands, on.blocks_for(keys, most_threads));
    layout.band = band_of(keys);
    if (leaves_tables && !layout.alone)
      totals = take_tables(scratch, u64{blocks} * bands, layout.band, size.traits);
    layout.shared_bytes =
        table_bytes(layout.band, elements / blocks, most_threads, on.shared_bytes(), size, on);
  }

  u32 band_of(u64 keys) const { return static_cast<u32>(round_up(divide_up(keys, bands), 32)); }

  u32 most_in_band;
  passes cut;
  u32 blocks;
  u32 bands;
  privatized_layout layout;
  totals_table totals;
  bool possible = true;
};

/// The threads that take a row, if its arrays are aligned.
inline u64 packets_in_row(const problem& size) {
  const u32 length = size.traits.packet_length;
  return size.width % length == 0 ? size.width / length : size.width;
}

/// The signs of hot rows that make a block merge, given `usual` for an atomic instruction. A retry
/// loop's time grows with the square of its rivals, and an aggregate's members all wait for one
/// line, so the first signs are enough there.
inline u32 signs_for_merging(const problem& size, u32 usual) {
  const atomic_kind atomic = size.traits.atomic;
  return atomic == atomic_kind::loop || atomic == atomic_kind::members ? smaller(usual, 2) : usual;
}

struct direct_setup {
  direct_setup(const problem& size, const machine& on, u64 packets)
      : cut(passes::of_elements(size, on.tuned)) {
    const tuning& tuned = on.tuned;
    const u64 all = cut.updates * packets;
    const auto bytes = [&] {
      return direct_bytes(threads, static_cast<u32>(size.width / packets),
                          size.traits.partial_bytes);
    };
    // Large blocks merge more, but each multiprocessor should have one.
    threads =
        clamped(power_of_two_up_to(all / on.gpu.multiprocessors), 128, tuned.most_direct_threads);
    while (bytes() > smaller(on.shared_bytes(), 40 << 10)) threads /= 2;
    if (tuned.forced_verdict == verdict::skewed) enough = 0;
    if (tuned.forced_verdict == verdict::automatic && all >= tuned.fewest_for_merging)
      enough = signs_for_merging(size, threads / tuned.rarest_repeat);
    shared_bytes = enough <= threads ? bytes() : 0;
  }

  passes cut;
  u32 threads;
  /// The signs of hot rows that make a block merge.
  u32 enough = ~0U;
  u32 shared_bytes;
};

struct chunked_setup {
  chunked_setup(const problem& size, const machine& on, u64 packets)
      : cut(size, on.tuned.most_in_window, on.tuned.most_in_pass),
        bands(static_cast<u32>(divide_up(packets, on.tuned.widest_team))) {
    layout.team = static_cast<u32>(divide_up(packets, bands));
    layout.by_team = divider(layout.team);
    // Chunks are as large as can be, in a number that fills the device a whole number of times.
    const u64 at_once = larger(on.gpu.multiprocessors * on.tuned.chunked_blocks / bands, 1);
    const u64 chunks = round_up(divide_up(cut.updates, row_threads * held_for_rows), at_once);
    layout.chunk = static_cast<u32>(
        larger(round_up(divide_up(cut.updates, chunks), 4), row_threads / layout.team / 4 * 4));
    layout.bins = smaller(power_of_two_up_to(8 * layout.chunk - 1), 4096);

    // Lanes merge single elements by themselves. Wider rows need fewer repeats to repay the
    // grouping.
    const u64 row_bytes = size.width * size.traits.element_bytes;
    const u32 sampled = smaller(layout.chunk, row_threads);
    // Grouping also leaves out the updates of other windows before their rows are read.
    const bool has_windows = size.width >= 8 && (cut.windows > 1 || size.share < 1);
    if (on.tuned.forced_verdict == verdict::skewed || has_windows) layout.local_votes = 0;
    if (on.tuned.forced_verdict != verdict::automatic || has_windows) return;
    layout.hot_votes = signs_for_merging(size, sampled / 10 + 1);
    if (size.width > 1)
      layout.local_votes = sampled * (row_bytes >= 128 ? 1 : row_bytes >= 32 ? 2 : 3) / 4;
  }

  passes cut;
  u32 bands;
  chunked_layout layout;
};

struct grouped_setup {
  grouped_setup(const problem& size, const machine& on, arena& scratch)
      : cut(size, on.tuned.most_in_window, on.tuned.most_in_pass), order(size, on.tuned) {
    const tuning& tuned = on.tuned;
    possible = !size.traits.rounds_once() || cut.for_each_window == 1;
    const u64 count = cut.updates;
    is_hashed = tuned.forced_hashing == when::automatic
                    ? cut.rows > tuned.sparsest_unhashed * count + tuned.fewest_hashed_rows
                    : tuned.forced_hashing == when::always;
    if (!is_hashed) {
      // Windows leave a quarter of scratch for pieces. Only the indices are read again for each.
      const u64 room = scratch.room() / 4 * 3;
      const u64 rows = (room - smaller(count * 9, room)) / (2 * sizeof(u32) + sizeof(segment));
      if (rows != 0) cut = passes(size, smaller(rows, cut.rows), count);
    }
    applies_initial =
        cut.for_each_window == 1 && !(is_hashed && size.old_values == initial::ignored);
    const bool by_bounds = !is_hashed && (takes_all_rows(size) ||
                                          (applies_initial && size.old_values == initial::ignored));

    const u64 groups =
        round_up(is_hashed ? power_of_two_up_to(4 * count - 1) : cut.rows, held_for_listing);
    layout.group_count = static_cast<u32>(groups);
    cleared_chunks = (sizeof(list_header) + (is_hashed ? 2 : 1) * groups * sizeof(u32)) / 16;
    auto* const header = reinterpret_cast<list_header*>(scratch.take<chunk<16>>(cleared_chunks));
    if (header != nullptr) layout.sizes = reinterpret_cast<u32*>(header + 1);
    if (header != nullptr && is_hashed) layout.owners = layout.sizes + groups;
    if (by_bounds) layout.ends = scratch.take<u32>(groups);
    layout.ranks = scratch.take<u32>(count);
    if (is_hashed) layout.hashed_groups = scratch.take<u32>(count);
    layout.order = scratch.take<u32>(count);

    // Longer rows stay whole where scratch couldn't hold the totals of all the pieces.
    const arena before = scratch;
    for (u32 longest = larger(longest_whole_row(count, tuned), order.least_in_bundle(tuned));;
         longest *= 2) {
      layout.lists = take_lists(scratch, cut.rows, count, longest, !by_bounds, tuned);
      pieces = take_piece_scratch(scratch, layout.lists.most.pieces, size.width, size.traits);
      if (scratch.fits() || pieces.pieces == 0) break;
      scratch = before;
    }
    layout.lists.header = header;
  }

  passes cut;
  merge_order order;
  bool is_hashed;
  /// Whether it visits each row once that `old_values` concerns.
  bool applies_initial;
  u64 cleared_chunks;
  grouping_layout layout;
  piece_scratch pieces;
  bool possible;
};

/// Totals for every element of a window, which any method that works in place then updates.
struct dense_totals_setup {
  /// A mean counts so many updates in each plane of 32 bits.
  static constexpr u64 updates_in_plane = u64{1} << 31;

  dense_totals_setup(const problem& size, const machine& on, arena& scratch)
      : cut(size, 1, size.count) {
    const u64 planes = size.traits.counts_terms ? divide_up(size.count, updates_in_plane) : 0;
    const u64 row_bytes = size.width * size.traits.total_word_bytes + planes * 4;
    // Unless one window has all the rows, half of scratch is left for the method.
    const u64 bytes = scratch.room() / row_bytes >= size.cells + size.cells / 4
                          ? scratch.room()
                          : scratch.room() / 2;
    cut = passes(size,
                 smaller(bytes / row_bytes, smaller(on.tuned.most_in_window, 1 << 30) / size.width),
                 size.count);
    totals = take_totals(scratch, cut.rows, size.width, size.traits);
    totals.count_planes = static_cast<u32>(planes);
    totals.counts = scratch.take<u32>(cut.rows * planes);
  }

  passes cut;
  totals_table totals;
};

}  // namespace cusmith::detail::scattering
