// What the pieces of a split row leave in scratch for join.cuh: their totals; or for an exact sum,
// which has no order, their terms in a superaccumulator for the row.
#pragma once

#include "teams.cuh"

namespace cusmith::detail::scattering {

struct piece_scratch {
  /// Each split row has two pieces or more, so half the number of its first is its own. Columns
  /// that adjacent threads take at the same time are adjacent, so that their atomics share lines.
  CUSMITH_DEVICE u32 exact_cell(u32 first_piece, u32 column) const {
    const u32 width = exact.slot_cells;
    return first_piece / 2 * width +
           (width % 4 == 0 ? column % 4 * (width / 4) + column / 4 : column);
  }

  /// A graph keeps the scratch that its plan needed when it was captured.
  CUSMITH_DEVICE void ensure_room(u32 number, segment piece) const {
    ensure_index(number + (piece.piece == 0 ? 1 : 0) < pieces,
                 "cusmith: a graph has outlived its plan, which now has more pieces", number,
                 pieces);
  }

  /// Zeroes the superaccumulators of the split rows, by the whole grid.
  CUSMITH_DEVICE void clear_exact(const segment_lists& lists) const {
    if (exact.slots == 0) return;
    const u32 listed = lists.header->counts.pieces;
    const segment* const all = lists.long_rows - listed;
    const u32 cells = smaller(listed / 2, exact.slots) * exact.slot_cells;
    for (u32 cell = blockIdx.x * blockDim.x + threadIdx.x; cell < cells;
         cell += gridDim.x * blockDim.x) {
      const u32 slot = exact.by_slot_cells(cell);
      if (all[2 * slot].piece != 0 && all[2 * slot + 1].piece != 0) continue;
      for (u32 plane = 0; plane < exact.plane_count; ++plane) *exact.word<u64>(cell, plane) = 0;
    }
  }

  /// The pieces that there is room for.
  u32 pieces = 0;
  /// For each piece and column.
  void* totals = nullptr;
  /// For each piece, and each band of 32 columns.
  u32 bands = 0;
  u32* terms = nullptr;
  u32* arrivals = nullptr;
  totals_table exact;
};

/// Leaves the totals of the piece `number` for the join.
template <class A, class Columns>
CUSMITH_DEVICE void leave_piece(const tally<A, Columns::count>& mine, const piece_scratch& scratch,
                                u32 number, Columns columns, u32 width) {
  using totals = packet<typename A::total, Columns::length>;
  CUSMITH_UNROLL
  for (u32 c = 0; c < Columns::count; c += Columns::length) {
    if (!columns.has(c / Columns::length)) break;
    totals some;
    CUSMITH_UNROLL
    for (u32 n = 0; n < Columns::length; ++n) some.elements[n] = mine.sums[c + n];
    *reinterpret_cast<totals*>(static_cast<typename A::total*>(scratch.totals) +
                               u64{number} * width + columns[c]) = some;
    if (columns[c] % 32 != 0) continue;
    const u64 at = u64{number} * scratch.bands + columns[c] / 32;
    scratch.terms[at] = mine.terms;
    scratch.arrivals[at] = 0;
  }
}

/// An exact sum adds them to its row's superaccumulators. It gives a bit for each column whose
/// bounds don't meet, and which is left out.
template <class A, class Columns>
CUSMITH_DEVICE u32 send_piece(tally<A, Columns::count>& mine, const piece_scratch& scratch,
                              u32 first_piece, Columns columns) {
  u32 unsettled = 0;
  CUSMITH_NO_UNROLL
  for (u32 c = 0; c < Columns::count && columns.has(c / Columns::length); ++c, advance(mine.sums)) {
    if (!mine.sums[0].is_known()) {
      unsettled |= 1U << c;
    } else if (mine.terms != 0) {
      mine.sums[0].add_to(
          A::load_total(scratch.exact, scratch.exact_cell(first_piece, columns[c])));
    }
  }
  return unsettled;
}

namespace {

template <class Scratch>
__global__ void clear_exact_kernel(Scratch scratch, segment_lists lists) {
  follow_previous_kernel();
  scratch.clear_exact(lists);
}

}  // namespace
}  // namespace cusmith::detail::scattering
