// What a plan keeps on the device.
#pragma once

#include "plan_report.cuh"
#include "segmented_setup.cuh"

namespace cusmith::detail::scattering {

/// Kernels count a plan's rows and updates in 32 bits, and run a little past their ends.
inline constexpr u64 most_in_plan = (u64{1} << 32) - (1 << 24);

/// The friend of scatter_plan by which a call finds its layout.
struct plan_access;

struct plan_layout {
  plan_layout() = default;
  plan_layout(arena& memory, u64 all_cells, u64 all_updates, bool sorts, const tuning& tuned)
      : cells(all_cells), count(all_updates) {
    auto* const header = memory.take<list_header>(1);
    offsets = memory.take<u32>(cells + 1);
    if (sorts) order = memory.take<u32>(count);
    lists = take_lists(memory, cells, count, longest_whole_row(count, tuned), true, tuned);
    lists.header = header;
  }

  /// By the bounds of all rows, or else by the list of the short ones.
  sorted_updates sorted(bool by_bounds) const {
    if (!by_bounds) return {lists, order};
    return {lists, order, offsets, offsets + 1, static_cast<u32>(cells)};
  }

  u64 cells = 0;
  u64 count = 0;
  u32* offsets = nullptr;
  u32* order = nullptr;
  segment_lists lists;
  /// No device's, until the plan is built.
  int device = -1;
  plan_report report;
};

inline size_t plan_bytes(u64 cells, u64 count, bool sorts, const tuning& tuned = {}) {
  arena measured(0);
  static_cast<void>(plan_layout(measured, cells, count, sorts, tuned));
  return measured.bytes();
}

}  // namespace cusmith::detail::scattering
