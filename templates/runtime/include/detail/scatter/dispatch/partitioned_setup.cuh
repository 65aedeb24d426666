// How the method `partitioned` is set up, as setups.cuh has it for the others.
#pragma once

#include "../kernels/survey.cuh"
#include "../kernels/tile_sorter.cuh"
#include "problem.cuh"

namespace cusmith::detail::scattering {

class partitioned_setup {
 public:
  /// With `selects`, it goes through windows that the device chooses (kernels/selection.cuh).
  partitioned_setup(const problem& size, const machine& on, arena& scratch, bool selects)
      : list_bytes((on.most_buckets() + 1) * 4),
        most_in_bucket(size.traits.table.keys_in(on.shared_bytes() - list_bytes)),
        cut(passes::of_elements(size, on.tuned,
                                selects ? ~u64{0} : u64{on.most_buckets()} * most_in_bucket)) {
    const u32 update_bytes = size.traits.sorted_bytes() + 2;
    const u64 keys = cut.rows * size.width;
    const u64 least_rounds =
        selects ? size.elements() / (scratch.room() / update_bytes + 1) + 1 : 1;
    cut_into_buckets(keys, least_rounds, size, on);
    if (size.traits.shares == sharing::sparse_totals) take_split_totals(size, on, scratch, selects);
    if (size.traits.shares == sharing::own_tables) take_own_tables(size, on, scratch);
    const bool checks_order =
        size.traits.rounds_once() && !selects && size.elements() >= on.tuned.fewest_for_order_check;
    cleared_counters = checks_order ? 2 * layout.counters() + 1 : layout.counters();
    layout.sizes = scratch.take<u32>(cleared_counters);
    if (checks_order && layout.sizes != nullptr)
      layout.disorder = layout.sizes + cleared_counters - 1;
    survey.verdicts = scratch.take<verdict>(on.gpu.multiprocessors);
    if (selects) bucket_sizes = scratch.take<u64>(all_buckets);

    const u64 tile_bytes = u64{layout.tile_size} * update_bytes + (layout.buckets + 1) * 2;
    const u64 window_bytes = selects ? all_buckets * sizeof(key_window) : 0;
    const u64 room = scratch.room() - smaller(window_bytes, scratch.room());
    const u64 most_tiles = smaller(
        room / tile_bytes, divide_up(on.tuned.most_in_pass, layout.tile_size) + (selects ? 2 : 0));
    if (selects) {
      set_up_selection(most_tiles, size, on, scratch);
    } else {
      cut = passes::of_elements(size, on.tuned, keys, most_tiles * layout.tile_size);
      layout.tiles = static_cast<u32>(divide_up(cut.updates * size.width, layout.tile_size));
      blocks = on.blocks_for(layout.tiles, 1, most_threads / threads);
      possible &= !size.traits.rounds_once() || cut.for_each_window == 1;
    }
    possible &= selects || all_buckets == layout.buckets;
    layout.starts = scratch.take<u16>(size_t{layout.tiles} * (layout.buckets + 1));
    layout.offsets = scratch.take<u16>(size_t{layout.tiles} * layout.tile_size);
    layout.values =
        scratch.take<u8>(size_t{layout.tiles} * layout.tile_size * size.traits.sorted_bytes());
    bucket_bytes =
        table_bytes(layout.bucket_keys, cut.updates * size.width / on.gpu.multiprocessors / 8,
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
  u32 cleared_counters = 0;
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

    const auto held = static_cast<u32>(held_for_partition(size.traits.sorted_bytes()));
    const u64 each = power_of_two_up_to(size.elements() / on.gpu.multiprocessors / held);
    if (layout.buckets <= on.tuned.most_buckets_for_small_blocks)
      threads = clamped(each, 128, most_threads / 2);
    for (layout.tile_size = threads * held;
         threads > 32 && tile_sorter_bytes(layout, size.traits.sorted_bytes()) > on.shared_bytes();
         threads /= 2)
      layout.tile_size /= 2;
  }

  /// A quarter of scratch at most. With fewer slots, only the largest buckets are split.
  void take_split_totals(const problem& size, const machine& on, arena& scratch, bool selects) {
    const u64 useful = smaller(size.elements() / (layout.least_in_job + 1),
                               smaller(layout.buckets, 2 * on.gpu.multiprocessors));
    const u64 slots =
        smaller(useful, slots_in(scratch.room() / 4, layout.bucket_keys, size.traits));
    totals = take_totals(scratch, larger(slots, selects ? 1 : 0), layout.bucket_keys, size.traits);
    totals.owners = scratch.take<u32>(totals.slots + 1);
    totals.used = totals.owners == nullptr ? nullptr : totals.owners + totals.slots;
  }

  /// A quarter of scratch at most. With fewer tables, jobs are larger.
  void take_own_tables(const problem& size, const machine& on, arena& scratch) {
    const u64 useful =
        smaller(size.elements() / (layout.least_in_job + 1) * 2, 4 * on.gpu.multiprocessors);
    totals = take_tables(
        scratch, smaller(useful, slots_in(scratch.room() / 4, layout.bucket_keys, size.traits)),
        layout.bucket_keys, size.traits);
    totals.used = scratch.take<u32>(1);
  }

  void set_up_selection(u64 most_tiles, const problem& size, const machine& on, arena& scratch) {
    // Each block leaves up to two tiles of each pass partly empty.
    blocks = on.blocks_for(most_tiles / 16 / cut.for_each_window, 1, most_threads / threads);
    const u64 spare_tiles = 2 * u64{blocks} * cut.for_each_window;
    possible = most_tiles > spare_tiles;
    if (!possible) return;
    layout.tiles = static_cast<u32>(
        smaller(most_tiles, divide_up(size.elements(), layout.tile_size) + spare_tiles));
    capacity = (layout.tiles - spare_tiles) * layout.tile_size;
    // A window ends for want of buckets, or because it and the next overflow scratch together.
    rounds = clamped(2 * ((size.elements() - 1) / capacity + 1) + all_buckets / layout.buckets, 1,
                     all_buckets);
    windows = scratch.take<key_window>(rounds);
  }
};

}  // namespace cusmith::detail::scattering
