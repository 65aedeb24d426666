// Each method's plan for a problem: its passes, its grids, and its arrays in scratch. Nothing here
// calls CUDA. A plan that can't be made has `possible` false, or overflows its arena.
#pragma once

#include <math.h>

#include "../kernels/grouping.cuh"
#include "../kernels/privatized.cuh"
#include "../kernels/chunked.cuh"
#include "../kernels/direct.cuh"
#include "../kernels/survey.cuh"
#include "../kernels/tile_sorter.cuh"
#include "problem.cuh"

namespace cusmith::detail::scattering {

/// The shared memory for a block's table of `keys`, with as many copies as its `terms` make worth
/// clearing. An exact sum takes all there is, in case it must widen its window.
inline u32 table_bytes(u32 keys, u64 terms, u32 most_copies, u32 most_bytes, const problem& size, const machine& on) {
  const table_footprint table = size.traits.table;
  if (size.traits.shares == sharing::sparse_totals) return most_bytes / 16 * 16;
  const u64 slots = smaller(terms, table.keys_in(smaller(on.tuned.most_copied_bytes, most_bytes)));
  const u32 copies = clamped(power_of_two_up_to(slots / keys), 1, most_copies);
  return table.bytes_for(static_cast<u32>(round_up(keys * copies, 32)));
}

struct privatized_plan {
  privatized_plan(const problem& size, const machine& on, arena& scratch)
      : most_in_band(size.traits.table.keys_in(on.shared_bytes())),
        cut(passes::of_elements(size, on.tuned, u64{most_in_band} * 0xFFFF)) {
    const unit_costs& costs = on.tuned.costs;
    const bool exact = size.traits.shares == sharing::sparse_totals;
    const u64 keys = cut.rows * size.width;
    const u64 elements = cut.updates * size.width;
    bands = static_cast<u32>(divide_up(keys, most_in_band));
    // More blocks take less of the input each, but each sends all its keys.
    const double alone_time = static_cast<double>(elements) * (exact ? costs.exact_update : costs.private_update) * costs.multiprocessors;
    const double sending_time = static_cast<double>(keys) * (exact ? 2 * costs.exact_key : costs.atomic_byte * size.traits.partial_bytes);
    blocks = clamped(smaller(static_cast<u64>(2 * sqrt(alone_time / sending_time)), divide_up(elements, 4096)), 1,
                     on.gpu.multiprocessors / bands);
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
    layout.band = static_cast<u32>(round_up(divide_up(keys, bands), 32));
    layout.shared_bytes = table_bytes(layout.band, elements / blocks, most_threads, on.shared_bytes(), size, on);
  }

  u32 most_in_band;
  passes cut;
  u32 blocks;
  u32 bands;
  privatized_layout layout;
  totals_table totals;
  bool possible = true;
};

class partitioned_plan {
 public:
  /// With `selects`, it goes through windows that the device plans (kernels/selection.cuh).
  partitioned_plan(const problem& size, const machine& on, arena& scratch, bool selects)
      : list_bytes((on.most_buckets() + 1) * 4),
        most_in_bucket(size.traits.table.keys_in(on.shared_bytes() - list_bytes)),
        cut(passes::of_elements(size, on.tuned, selects ? ~u64{0} : u64{on.most_buckets()} * most_in_bucket)) {
    const u32 update_bytes = size.traits.partial_bytes + 2;
    const u64 keys = cut.rows * size.width;
    const u64 least_rounds = selects ? size.elements() / (scratch.room() / update_bytes + 1) + 1 : 1;
    cut_into_buckets(keys, least_rounds, size, on);
    if (size.traits.shares == sharing::sparse_totals) take_split_totals(size, on, scratch, selects);
    layout.sizes = scratch.take<u32>(layout.counters());
    survey.verdicts = scratch.take<verdict>(on.gpu.multiprocessors);
    if (selects) bucket_sizes = scratch.take<u64>(all_buckets);

    const u64 tile_bytes = u64{layout.tile_size} * update_bytes + (layout.buckets + 1) * 2;
    const u64 window_bytes = selects ? all_buckets * sizeof(key_window) : 0;
    const u64 room = scratch.room() - smaller(window_bytes, scratch.room());
    const u64 most_tiles = smaller(room / tile_bytes, divide_up(on.tuned.most_in_pass, layout.tile_size) + (selects ? 2 : 0));
    if (selects) {
      plan_selection(most_tiles, size, on, scratch);
    } else {
      cut = passes::of_elements(size, on.tuned, keys, most_tiles * layout.tile_size);
      layout.tiles = static_cast<u32>(divide_up(cut.updates * size.width, layout.tile_size));
      blocks = on.blocks_for(layout.tiles, 1, most_threads / threads);
      possible &= size.traits.shares == sharing::in_place || cut.for_each_window == 1;
    }
    possible &= selects || all_buckets == layout.buckets;
    layout.starts = scratch.take<u16>(size_t{layout.tiles} * (layout.buckets + 1));
    layout.offsets = scratch.take<u16>(size_t{layout.tiles} * layout.tile_size);
    layout.values = scratch.take<u8>(size_t{layout.tiles} * layout.tile_size * size.traits.partial_bytes);
    bucket_bytes = table_bytes(layout.bucket_keys, cut.updates * size.width / on.gpu.multiprocessors / 8,
                               on.tuned.most_bucket_copies, on.shared_bytes() - list_bytes, size, on);
    list_bytes = (layout.buckets + 1) * 4;
  }

  /// The shared memory of a bucket's block: for its list of jobs, and for its table.
  u32 list_bytes;
  u32 bucket_bytes = 0;
  u32 most_in_bucket;
  passes cut;
  /// The grid that sorts the tiles.
  u32 blocks = 1;
  u32 threads = most_threads;
  partition_layout layout;
  survey_results survey;
  totals_table totals;
  /// For a selection: a histogram of all the buckets, and the windows of up to `capacity` updates.
  u32 all_buckets = 0;
  u64* bucket_sizes = nullptr;
  u64 capacity = 0;
  u32 rounds = 0;
  key_window* windows = nullptr;
  bool possible = true;

 private:
  void cut_into_buckets(u64 keys, u64 least_rounds, const problem& size, const machine& on) {
    // A multiple of the multiprocessors in each round leaves none of them idle at its end.
    const u64 needed = divide_up(keys, most_in_bucket);
    const u64 even = round_up(needed, on.gpu.multiprocessors * least_rounds);
    const u64 wanted = larger(smaller(even, on.most_buckets() * least_rounds), needed);
    layout.bucket_keys = static_cast<u32>(round_up(divide_up(keys, wanted), 32));
    layout.by_bucket = divider(layout.bucket_keys);
    all_buckets = static_cast<u32>(divide_up(keys, layout.bucket_keys));
    layout.buckets = smaller(all_buckets, on.most_buckets());
    layout.least_in_job = on.tuned.least_in_job;

    const auto held = static_cast<u32>(held_for_partition(size.traits.partial_bytes));
    const u64 each = power_of_two_up_to(size.elements() / on.gpu.multiprocessors / held);
    if (layout.buckets <= on.tuned.most_buckets_for_small_blocks) threads = clamped(each, 128, most_threads / 2);
    for (layout.tile_size = threads * held; threads > 32 && tile_sorter_bytes(layout, size.traits.partial_bytes) > on.shared_bytes(); threads /= 2)
      layout.tile_size /= 2;
  }

  /// A quarter of scratch at most. With fewer slots, only the largest buckets are split.
  void take_split_totals(const problem& size, const machine& on, arena& scratch, bool selects) {
    const u64 useful = smaller(size.elements() / (layout.least_in_job + 1), smaller(layout.buckets, 2 * on.gpu.multiprocessors));
    const u64 slots = smaller(useful, slots_in(scratch.room() / 4, layout.bucket_keys, size.traits));
    totals = take_totals(scratch, larger(slots, selects ? 1 : 0), layout.bucket_keys, size.traits);
    totals.owners = scratch.take<u32>(totals.slots + 1);
    totals.used = totals.owners == nullptr ? nullptr : totals.owners + totals.slots;
  }

  void plan_selection(u64 most_tiles, const problem& size, const machine& on, arena& scratch) {
    // Each block leaves up to two tiles of each pass partly empty.
    blocks = on.blocks_for(most_tiles / 16 / cut.for_each_window, 1, most_threads / threads);
    const u64 spare_tiles = 2 * u64{blocks} * cut.for_each_window;
    possible = most_tiles > spare_tiles;
    if (!possible) return;
    layout.tiles = static_cast<u32>(smaller(most_tiles, divide_up(size.elements(), layout.tile_size) + spare_tiles));
    capacity = (layout.tiles - spare_tiles) * layout.tile_size;
    // A window ends for want of buckets, or because it and the next overflow scratch together.
    rounds = clamped(2 * ((size.elements() - 1) / capacity + 1) + all_buckets / layout.buckets, 1, all_buckets);
    windows = scratch.take<key_window>(rounds);
  }
};

/// The threads that take a row, each with a packet of `length` elements.
inline u64 packets_in_row(const problem& size) {
  const u32 length = size.traits.packet_length;
  return size.width % length == 0 ? size.width / length : size.width;
}

struct direct_plan {
  direct_plan(const problem& size, const machine& on, u64 packets) : cut(passes::of_elements(size, on.tuned)) {
    const tuning& tuned = on.tuned;
    const u64 all = cut.updates * packets;
    const auto bytes = [&] { return direct_bytes(threads, static_cast<u32>(size.width / packets), size.traits.partial_bytes); };
    // Large blocks merge more, but each multiprocessor should have one.
    threads = clamped(power_of_two_up_to(all / on.gpu.multiprocessors), 128, tuned.most_direct_threads);
    while (bytes() > smaller(on.shared_bytes(), 40 << 10)) threads /= 2;
    if (tuned.forced_verdict == verdict::skewed) enough = 1;
    if (tuned.forced_verdict == verdict::automatic && all >= tuned.fewest_for_merging) enough = threads / tuned.rarest_repeat;
    shared_bytes = enough != 0 ? bytes() : 0;
  }

  passes cut;
  u32 threads;
  /// The repeats that make a block merge, or zero if it isn't to look.
  u32 enough = 0;
  u32 shared_bytes;
};

struct chunked_plan {
  chunked_plan(const problem& size, const machine& on, u64 packets)
      : cut(size, on.tuned.most_in_window, on.tuned.most_in_pass),
        bands(static_cast<u32>(divide_up(packets, on.tuned.widest_team))) {
    layout.team = static_cast<u32>(divide_up(packets, bands));
    layout.by_team = divider(layout.team);
    // Chunks are as large as can be, in a number that fills the device a whole number of times.
    const u64 at_once = larger(on.gpu.multiprocessors * on.tuned.chunked_blocks / bands, 1);
    const u64 chunks = round_up(divide_up(cut.updates, row_threads * held_for_rows), at_once);
    layout.chunk = static_cast<u32>(larger(round_up(divide_up(cut.updates, chunks), 4), row_threads / layout.team / 4 * 4));
    layout.bins = smaller(power_of_two_up_to(8 * layout.chunk - 1), 4096);

    // Lanes merge single elements by themselves. Wider rows need fewer repeats to repay the grouping.
    const u64 row_bytes = size.width * size.traits.element_bytes;
    const u32 sampled = smaller(layout.chunk, row_threads);
    if (on.tuned.forced_verdict == verdict::skewed) layout.local_votes = 0;
    if (on.tuned.forced_verdict != verdict::automatic) return;
    layout.hot_votes = sampled / 10 + 1;
    if (size.width > 1) layout.local_votes = sampled * (row_bytes >= 128 ? 1 : row_bytes >= 32 ? 2 : 3) / 4;
  }

  passes cut;
  u32 bands;
  chunked_layout layout;
};

struct grouped_plan {
  grouped_plan(const problem& size, const machine& on, arena& scratch)
      : cut(size, on.tuned.most_in_window, on.tuned.most_in_pass) {
    const tuning& tuned = on.tuned;
    const bool in_place = size.traits.shares == sharing::in_place;
    possible = in_place || cut.for_each_window == 1;
    const u64 count = cut.updates;
    is_hashed = tuned.forced_hashing == when::automatic ? cut.rows / tuned.sparsest_unhashed > count : tuned.forced_hashing == when::always;
    if (!is_hashed) {
      // Windows leave a quarter of scratch for totals. Only the indices are read again for each.
      const u64 room = scratch.room() / 4 * 3;
      const u64 rows = (room - smaller(count * 9, room)) / (sizeof(row_group) + sizeof(segment));
      if (rows != 0) cut = passes(size, smaller(rows, cut.rows), count);
    }
    layout.group_count = static_cast<u32>(is_hashed ? power_of_two_up_to(4 * count - 1) : cut.rows);
    cleared_chunks = 1 + divide_up(layout.group_count, 2);
    chunk<16>* const cleared = scratch.take<chunk<16>>(cleared_chunks);
    layout.counts = reinterpret_cast<grouping_counts*>(cleared);
    layout.groups = reinterpret_cast<row_group*>(cleared == nullptr ? nullptr : cleared + 1);
    layout.ranks = scratch.take<u32>(count);
    if (is_hashed) layout.hashed_groups = scratch.take<u32>(count);
    layout.order = scratch.take<u32>(count);

    const u64 fair = count * packets_in_row(size) / (u64{on.gpu.multiprocessors} * most_threads);
    layout.longest_whole = clamped(fair, tuned.least_in_whole_row, tuned.most_in_whole_row);
    while (4U << layout.split_bits <= layout.longest_whole) ++layout.split_bits;
    layout.most_segments = static_cast<u32>(smaller(smaller(cut.rows, count) + (count >> layout.split_bits), count));
    layout.segments = scratch.take<segment>(layout.most_segments);

    // Longer rows stay whole where scratch couldn't hold the totals of all that might be split.
    const u64 room = slots_in(scratch.room(), size.width, size.traits);
    if (room < cut.rows) layout.longest_whole = static_cast<u32>(larger(count / (room + 1), layout.longest_whole));
    const u64 slots = smaller(cut.rows, count / (layout.longest_whole + 1));
    totals = take_totals(scratch, in_place ? 0 : slots, size.width, size.traits);
    totals.owners = scratch.take<u32>(slots);
    totals.counts = scratch.take<u32>(slots);
    totals.count_planes = 1;
    layout.first_segments = scratch.take<u32>(slots);
    if (!in_place && cleared != nullptr) totals.used = &layout.counts->split_rows;
  }

  passes cut;
  bool is_hashed;
  u32 cleared_chunks;
  grouping_layout layout;
  totals_table totals;
  bool possible;
};

/// Totals for every element of a window, which any method that works in place then updates.
struct dense_totals_plan {
  /// A mean counts so many updates in each plane of 32 bits.
  static constexpr u64 updates_in_plane = u64{1} << 31;

  dense_totals_plan(const problem& size, const machine& on, arena& scratch) : cut(size, 1, size.count) {
    const u64 planes = size.traits.counts_terms ? divide_up(size.count, updates_in_plane) : 0;
    const u64 row_bytes = size.width * size.traits.total_word_bytes + planes * 4;
    // Unless one window has all the rows, half of scratch is left for the method.
    const u64 bytes = scratch.room() / row_bytes >= size.cells + size.cells / 4 ? scratch.room() : scratch.room() / 2;
    cut = passes(size, smaller(bytes / row_bytes, smaller(on.tuned.most_in_window, 1 << 30) / size.width), size.count);
    totals = take_totals(scratch, cut.rows, size.width, size.traits);
    totals.count_planes = static_cast<u32>(planes);
    totals.counts = scratch.take<u32>(cut.rows * planes);
  }

  passes cut;
  totals_table totals;
};

}  // namespace cusmith::detail::scattering
