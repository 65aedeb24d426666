// A problem with its arrays, and the launches that several methods share.
#pragma once

#include "../kernels/elementwise.cuh"
#include "../kernels/own_tables.cuh"
#include "../kernels/totals.cuh"
#include "choose.cuh"
#include "launcher.cuh"

namespace cusmith::detail::scattering {
namespace {

/// The table has the rows from `first_row` of one with `all_cells`.
template <class A, class Index, class Source>
struct request {
  using element = typename A::element;
  using pass_type = pass<Index, Source>;

  /// Calls `work(request)` for each window of the table.
  template <class Work>
  cudaError_t for_each_window(const passes& cut, Work work) const {
    for (u64 row = 0; row == 0 || row < size.cells; row += cut.rows) {
      request window = *this;
      window.first_row += row;
      window.size.cells = smaller(size.cells - row, cut.rows);
      window.to.table += row * to.pitch;
      window.to.size = window.size.cells * to.pitch - (to.pitch - size.width);
      CUSMITH_TRY(work(window));
    }
    return cudaSuccess;
  }

  /// Calls `work(pass)` for each pass over the input, for a request of one window.
  template <class Work>
  cudaError_t for_each_pass(const passes& cut, Work work) const {
    const auto width = static_cast<u32>(size.width);
    for (u64 first = 0; first < size.count; first += cut.updates) {
      const auto count = static_cast<u32>(smaller(size.count - first, cut.updates));
      const pass_indices<Index> indices{
          index, first_update + first, count, static_cast<u32>(size.cells), first_row, all_cells,
          skip};
      CUSMITH_TRY(work(pass_type{indices, source.after(first, 0), width, divider(width)}));
    }
    return cudaSuccess;
  }

  /// Calls `work(output, pass)` for each pass of each window.
  template <class Work>
  cudaError_t for_each(const passes& cut, Work work) const {
    return for_each_window(cut, [&](const request& window) {
      return window.for_each_pass(cut, [&](const pass_type& in) { return work(window.to, in); });
    });
  }

  /// Whether threads can take rows in packets of `length`.
  bool takes_packets(u32 length) const {
    return size.width % length == 0 && to.pitch % length == 0 && source.loads_packets(length) &&
           has_alignment(to.table, smaller(length * sizeof(element), 16));
  }

  problem size;
  output<element> to;
  Index index;
  Source source;
  bool skip;
  u64 all_cells;
  u64 first_row = 0;
  u64 first_update = 0;
};

template <class Element>
cudaError_t fill(Element* array, u64 count, same<Element> value, launcher& on) {
  return on.launch(fill_kernel<Element>,
                   {on.blocks_for(count, 2 * simple_threads, 8), simple_threads}, array, count,
                   value);
}

/// Gives `totals` the bits that they are cleared to.
template <class A>
totals_table with_cleared_bits(totals_table totals) {
  if constexpr (A::shares == sharing::dense_totals) {
    packet<typename A::total, 16 / sizeof(typename A::total)> cleared;
    for (auto& each : cleared.elements) each = A::no_total();
    totals.cleared = same_bits<chunk<16>>(cleared);
  }
  return totals;
}

inline launch_shape shape_for(const totals_table& totals, u32 held, const machine& on) {
  return {on.blocks_for(u64{totals.slots} * totals.slot_cells, u64{held} * simple_threads, 8),
          simple_threads};
}

/// The slots of `to.totals` are `pitch` elements apart in the table.
template <class A>
cudaError_t finish_totals(const output<typename A::element>& to, u64 pitch, launcher& on) {
  if constexpr (A::shares == sharing::own_tables) {
    if constexpr (!A::sends_tables) {
      if (to.totals.slots != 0)
        return on.launch(merge_tables_kernel<A>, shape_for(to.totals, 1, on), to);
    }
  } else if constexpr (A::shares != sharing::in_place) {
    const launch_shape shape =
        shape_for(to.totals, A::shares == sharing::dense_totals ? held_for_finishing : 1, on);
    if (to.totals.slots != 0) return on.launch(finish_totals_kernel<A>, shape, to, pitch);
  }
  return cudaSuccess;
}

}  // namespace
}  // namespace cusmith::detail::scattering
