// What a method is set up from: a call's sizes, its accumulator's traits, the device, and the
// tuning.
#pragma once

#include "../accumulators/accumulator.cuh"
#include "../tuning/tuning.cuh"
#include "code_for.cuh"

namespace cusmith::detail::scattering {

/// `cells` and `count` are in rows. A row has `width` elements; it is `sliced` if those are only
/// some of its columns.
struct problem {
  u64 keys() const { return cells * width; }
  u64 elements() const { return count * width; }

  /// The same updates, into `rows` rows of a dense table of totals.
  problem of_totals(u64 rows) const {
    problem inner = *this;
    inner.cells = rows;
    inner.is_inner = true;
    inner.old_values = initial::included;
    inner.share = static_cast<double>(rows) / static_cast<double>(cells);
    inner.traits.shares = sharing::in_place;
    inner.traits.element_bytes = traits.total_word_bytes;
    inner.traits.packet_length = 16 / traits.total_word_bytes;
    return inner;
  }

  u64 cells;
  u64 count;
  u64 width;
  bool sliced;
  accumulator_traits traits;
  initial old_values = initial::included;
  /// The table is in scratch, where `grouped` would gain nothing.
  bool is_inner = false;
  /// Each update has a row of another array.
  bool gathers = false;
  /// The part of the updates that is expected to fall into the table, where that is a window.
  double share = 1;
};

struct device {
  u32 multiprocessors;
  u32 l2_bytes;
  /// The most dynamic shared memory that a kernel of ours can have.
  u32 shared_bytes;
  /// What the kernels were compiled for, which may be older than the device.
  code_for code;
};

struct machine {
  /// Enough blocks to give each `each` of the `work`, but no more than keep the device busy.
  u32 blocks_for(u64 work, u64 each, u32 per_multiprocessor = 1) const {
    return clamped(divide_up(work, each), 1, u64{gpu.multiprocessors} * per_multiprocessor);
  }

  u32 shared_bytes() const { return smaller(gpu.shared_bytes, tuned.most_shared_bytes); }

  /// A tile sorter has 16 bytes of counters for each, which may take half its shared memory.
  u32 most_buckets() const { return smaller(tuned.most_buckets, shared_bytes() / 32); }

  /// So much of a table is likely to stay in the L2 cache while the input streams past.
  u32 cached_bytes() const { return gpu.l2_bytes / 2; }

  device gpu;
  tuning tuned;
};

/// Hands out aligned arrays from scratch. Without scratch, it only adds up their sizes.
class arena {
 public:
  explicit arena(size_t limit, void* scratch = nullptr)
      : start_(static_cast<u8*>(scratch) + (0 - address_of(scratch)) % alignment), limit_(limit) {}

  template <class T>
  T* take(size_t count) {
    u8* const taken = start_ == nullptr ? nullptr : start_ + used_;
    used_ += round_up(count * sizeof(T), alignment);
    return reinterpret_cast<T*>(taken);
  }

  /// What has been taken, with room to align scratch that starts anywhere.
  size_t bytes() const { return used_ == 0 ? 0 : used_ + alignment; }
  bool fits() const { return bytes() <= limit_; }

  /// What a few more arrays can have in all.
  size_t room() const { return limit_ - smaller(used_ + 8 * alignment, limit_); }

  /// The same, but with no more than `bytes` in all.
  arena limited_to(size_t bytes) const {
    arena limited = *this;
    limited.limit_ = bytes;
    return limited;
  }

 private:
  static constexpr size_t alignment = 128;

  u8* start_;
  size_t limit_;
  size_t used_ = 0;
};

/// How the host cuts a problem: into windows of `rows` rows, and for each the input into passes of
/// `updates` updates.
struct passes {
  passes(const problem& size, u64 most_rows, u64 most_updates)
      : rows(evened(size.cells, most_rows)),
        updates(evened(size.count, most_updates)),
        windows(divide_up(size.cells, rows)),
        for_each_window(divide_up(size.count, updates)) {}

  /// For the kernels that number a pass's elements and keys.
  static passes of_elements(const problem& size, const tuning& tuned, u64 most_keys = ~u64{0},
                            u64 most_elements = ~u64{0}) {
    return {size, smaller(most_keys, tuned.most_in_window) / size.width,
            smaller(most_elements, tuned.most_in_pass) / size.width};
  }

  u64 rows;
  u64 updates;
  u64 windows;
  u64 for_each_window;

 private:
  /// A length that cuts `total` as often as `most` would, but evenly, and keeps vectors aligned.
  static u64 evened(u64 total, u64 most) {
    if (total <= most || most <= 1) return larger(smaller(total, most), 1);
    return smaller(round_up(divide_up(total, divide_up(total, most)), 16), most);
  }
};

/// The shared memory for a block's table of `keys`, with as many copies as its `terms` make worth
/// clearing. An exact sum takes all there is, in case it must widen its window.
inline u32 table_bytes(u32 keys, u64 terms, u32 most_copies, u32 most_bytes, const problem& size,
                       const machine& on) {
  const table_footprint table = size.traits.table;
  if (size.traits.shares == sharing::sparse_totals) return most_bytes / 16 * 16;
  const u64 slots = smaller(terms, table.keys_in(smaller(on.tuned.most_copied_bytes, most_bytes)));
  const u32 copies = clamped(power_of_two_up_to(slots / keys), 1, most_copies);
  return table.bytes_for(static_cast<u32>(round_up(keys * copies, 32)));
}

/// The most slots of `slot_cells` totals that `bytes` hold.
inline u64 slots_in(u64 bytes, u64 slot_cells, const accumulator_traits& traits) {
  const u64 planes = traits.total_planes;
  const u64 slot_bytes = slot_cells * traits.total_word_bytes * planes + sizeof(table_share);
  return smaller((bytes - smaller(16 * planes, bytes)) / slot_bytes, (u64{1} << 30) / slot_cells);
}

inline totals_table take_totals(arena& scratch, u64 slots, u64 slot_cells,
                                const accumulator_traits& traits) {
  totals_table made;
  made.slots = static_cast<u32>(slots);
  made.slot_cells = static_cast<u32>(slot_cells);
  made.by_slot_cells = divider(made.slot_cells);
  made.word_bytes = traits.total_word_bytes;
  made.plane_count = traits.total_planes;
  made.plane_chunks = divide_up(slots * slot_cells * made.word_bytes, 16);
  made.planes = scratch.take<chunk<16>>(made.plane_chunks * made.plane_count);
  return made;
}

/// The same for blocks' own tables.
inline totals_table take_tables(arena& scratch, u64 tables, u64 keys,
                                const accumulator_traits& traits) {
  totals_table made = take_totals(scratch, tables, keys, traits);
  made.shares = scratch.take<table_share>(tables);
  return made;
}

}  // namespace cusmith::detail::scattering
