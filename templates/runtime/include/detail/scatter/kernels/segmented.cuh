// The segmented reduction, which applies a plan and ends the method `grouped`. Each row is stored
// once, without atomics, and its terms are merged in an order that no timing affects.
//
// The kernel is bound by its instructions and its registers as much as by memory, so whatever can
// be is decided once for a thread, and split rows are finished by another kernel.
#pragma once

#include "pieces.cuh"

namespace cusmith::detail::scattering {

struct segmented_layout {
  team_shape for_long;
  team_shape for_short;
  /// Where rows are narrow, `1 << run_bits` pieces are taken as one.
  u32 run_bits;
  /// Whether a team takes adjacent short rows, and not one from each turn of the grid. Then it
  /// finds their bounds and their order in its cache.
  bool takes_adjacent;
};

template <class A, class Columns, class Source>
inline constexpr u32 segmented_blocks = resident_for_walking(sizeof(typename A::total),
                                                             Columns::count, Columns::packets,
                                                             sizeof(typename Source::location)) /
                                        segmented_threads;

/// An exact sum reads the terms of a share again, for the thread's columns that have a bit in
/// `which`. `target(c)` gives what `sum_slowly` is to store a column in.
template <class A, class Columns, class Source, class Target>
CUSMITH_DEVICE void sum_again(u32 which, const Source& source, const u32* order, share mine,
                              Columns columns, Target target) {
  for (; which != 0 && mine.first < mine.end; which &= which - 1) {
    const u32 c = first_lane(which);
    const auto for_each_term = [&](auto add) {
      mine.for_each([&](u32 position) {
        const auto at = source.locate(update_at(order, position));
        if (source.has_row(at))
          add(Source::term_at(at, source.template fetch<1>(at, columns[c]).elements[0]));
      });
    };
    A::sum_slowly(for_each_term, target(c));
  }
}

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

/// A block has the band `blockIdx.y` of the columns. Along `x`, the first warps take the pieces and
/// the long rows, so that none of those is left for the end, and the others the short rows.
template <class A, class Columns, class Source>
__global__ __launch_bounds__(
    segmented_threads,
    segmented_blocks<A, Columns, Source>) void segmented_kernel(row_output<typename A::element> to,
                                                                Source source, sorted_updates in,
                                                                segmented_layout layout,
                                                                piece_scratch scratch, bool skip) {
  follow_previous_kernel();
  const segment_counts counts = in.lists.header->counts;
  const u32 all_threads = gridDim.x * segmented_threads;
  const u32 long_ones = counts.pieces + counts.long_rows;
  const auto long_threads = static_cast<u32>(
      smaller(round_up(u64{long_ones} * layout.for_long.threads(), 32), in.most_long_threads));
  const u32 warp_start = blockIdx.x * segmented_threads + 32 * this_warp();
  const bool is_long = warp_start < long_threads;
  const team_shape shape = is_long ? layout.for_long : layout.for_short;
  const team_place place(shape, warp_start + this_lane() - (is_long ? 0 : long_threads));
  u32 step = shape.by_threads(is_long ? long_threads : all_threads - long_threads);
  const bool by_bounds = !is_long && in.starts != nullptr;
  u32 count = is_long ? long_ones : by_bounds ? in.rows : counts.short_rows;
  const segment* const list = is_long ? in.lists.long_rows - counts.pieces : in.lists.short_rows;
  const Columns columns(blockIdx.y, shape.lanes, place.lane, to.width);
  const bool has_teams = shape.team_bits != 0;
  if (place.segment >= step || (!has_teams && !columns.has(0))) return;

  // Teams that merge stay together until the warp's first segment is past the end.
  const u32 before_in_warp = has_teams ? shape.by_threads(this_lane()) : 0;
  u32 start = place.segment;
  if (layout.takes_adjacent && !is_long) {
    const u32 each = divide_up(count, step);
    start *= each;
    count = smaller(count, start + each);
    step = 1;
  }
  CUSMITH_NO_UNROLL
  for (u32 number = start; number - before_in_warp < count; number += step) {
    segment mine{0, 0, number, 0};
    bool exists = number < count && columns.has(0);
    if (exists && by_bounds) {
      mine.first = in.starts[number];
      mine.end = in.ends[number];
      exists = mine.end - mine.first <= in.lists.longest_short;
    } else if (exists) {
      mine = list[number];
      exists = mine.piece >> layout.run_bits << layout.run_bits == mine.piece;
    }
    const u32 length =
        exists ? smaller(mine.end - mine.first, in.lists.longest_whole << layout.run_bits) : 0;
    const bool is_piece = mine.piece != 0 || mine.end - mine.first != length;
    const bool leads = exists && place.team == 0;
    const table_row<A, Columns> row(to, mine.row, columns, leads && !is_piece && length != 0);
    const share own(mine.first, mine.first + length, place.team, shape.team_bits);
    tally<A, Columns::count> sums;
    walk(source, in.order, own, columns, sums);
    merge_teams<Source::may_lack_rows>(sums, shape);
    if constexpr (!Source::may_lack_rows) sums.terms = length;
    if (sums.terms != length && !skip)
      own.for_each(
          [&](u32 position) { source.ensure_row(source.locate(update_at(in.order, position))); });

    [[maybe_unused]] u32 unsettled = 0;
    if (leads && !is_piece) {
      unsettled = row.store(sums);
    } else if (leads) {
      ensure_index(number + 1 < scratch.pieces || (number < scratch.pieces && mine.piece != 0),
                   "cusmith: a graph has outlived its plan, which now has more pieces", number,
                   scratch.pieces);
      if constexpr (A::shares == sharing::sparse_totals) {
        unsettled = send_piece(sums, scratch, number - mine.piece, columns);
      } else {
        leave_piece(sums, scratch, number, columns, to.width);
      }
    }
    if constexpr (A::shares == sharing::sparse_totals) {
      // A piece's teams share the work of summing it again.
      if (is_long && has_teams) {
        const u32 of_leader =
            shuffle(whole_warp, unsettled, this_lane() - (place.team << shape.stripe_bits));
        if (is_piece) unsettled = of_leader;
      }
      sum_again<A>(
          unsettled, source, in.order, is_piece ? own : share(mine.first, mine.end, 0, 0), columns,
          [&](u32 c) {
            return typename A::slow_target{
                is_piece ? nullptr : row.address(c),
                A::load_total(scratch.exact, scratch.exact_cell(number - mine.piece, columns[c]))};
          });
    }
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
