// The segmented reduction, which applies a plan and ends the method `grouped`. Each row is stored
// once, without atomics, and its terms are merged in an order that no timing affects.
//
// The kernel is bound by its instructions and its registers as much as by memory, so whatever can
// be is decided once for a thread, and split rows are finished by another kernel.
#pragma once

#include "pieces.cuh"
#include "table_row.cuh"

namespace cusmith::detail::scattering {

struct segmented_layout {
  team_shape for_long;
  team_shape for_short;
  /// Where rows are narrow, `1 << bundle_bits` pieces are taken as one bundle.
  u32 bundle_bits;
  /// Whether a team takes adjacent short rows, and not one from each turn of the grid. Then it
  /// finds their bounds and their order in its cache.
  bool takes_adjacent;
  /// The most threads of the grid that take pieces and long rows.
  u32 most_long_threads;
};

template <class A, class Columns, class Source>
inline constexpr u32 segmented_blocks = resident_for_walking(sizeof(typename A::total),
                                                             Columns::count, Columns::packets,
                                                             sizeof(typename Source::location)) /
                                        segmented_threads;

/// The segments that a thread takes: from `first`, every `step`-th below `end`.
struct assignment {
  /// Reads one. False if it is none, or other threads take it.
  CUSMITH_DEVICE bool read(const sorted_updates& in, u32 number, u32 bundle_bits,
                           segment& mine) const {
    if (number >= end) return false;
    if (by_bounds) {
      mine.first = in.starts[number];
      mine.end = in.ends[number];
      return mine.end - mine.first <= in.lists.longest_short;
    }
    mine = list[number];
    return mine.piece >> bundle_bits << bundle_bits == mine.piece;
  }

  bool is_long;
  team_shape shape;
  team_place place;
  /// The segments are all the rows, or those of a list.
  bool by_bounds;
  const segment* list;
  u32 first;
  u32 step;
  u32 end;
};

/// The grid's first warps take the pieces and the long rows, so that none of those is left for the
/// end, and the others the short rows.
CUSMITH_DEVICE assignment assign(const sorted_updates& in, const segmented_layout& layout) {
  const segment_counts counts = in.lists.header->counts;
  const u32 long_ones = counts.pieces + counts.long_rows;
  const auto long_threads = static_cast<u32>(
      smaller(round_up(u64{long_ones} * layout.for_long.threads(), 32), layout.most_long_threads));
  const u32 warp_start = blockIdx.x * segmented_threads + 32 * this_warp();
  const bool is_long = warp_start < long_threads;
  const team_shape shape = is_long ? layout.for_long : layout.for_short;
  const team_place place(shape, warp_start + this_lane() - (is_long ? 0 : long_threads));
  const bool by_bounds = !is_long && in.starts != nullptr;
  assignment made{
      is_long,
      shape,
      place,
      by_bounds,
      is_long ? in.lists.long_rows - counts.pieces : in.lists.short_rows,
      place.segment,
      shape.by_threads(is_long ? long_threads : gridDim.x * segmented_threads - long_threads),
      is_long     ? long_ones
      : by_bounds ? in.rows
                  : counts.short_rows};
  // The last few threads make up no whole teams.
  if (made.first >= made.step) made.end = 0;
  if (layout.takes_adjacent && !is_long) {
    const u32 each = divide_up(made.end, made.step);
    made.first *= each;
    made.end = smaller(made.end, made.first + each);
    made.step = 1;
  }
  return made;
}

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

namespace {

/// A block has the band `blockIdx.y` of the columns.
template <class A, class Columns, class Source>
__global__ __launch_bounds__(
    segmented_threads,
    segmented_blocks<A, Columns, Source>) void segmented_kernel(row_output<typename A::element> to,
                                                                Source source, sorted_updates in,
                                                                segmented_layout layout,
                                                                piece_scratch scratch, bool skip) {
  follow_previous_kernel();
  const assignment given = assign(in, layout);
  const team_shape& shape = given.shape;
  const team_place& place = given.place;
  const Columns columns(blockIdx.y, shape.lanes, place.lane, to.width);
  const bool has_teams = shape.team_bits != 0;
  if (!has_teams && !columns.has(0)) return;

  // Teams that merge stay together until the warp's first segment is past the end.
  const u32 before_in_warp = has_teams ? shape.by_threads(this_lane()) : 0;
  CUSMITH_NO_UNROLL
  for (u32 number = given.first; number - before_in_warp < given.end; number += given.step) {
    segment mine{0, 0, number, 0};
    const bool exists = columns.has(0) && given.read(in, number, layout.bundle_bits, mine);
    const u32 length =
        exists ? smaller(mine.end - mine.first, in.lists.longest_whole << layout.bundle_bits) : 0;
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
      scratch.ensure_room(number, mine);
      if constexpr (A::shares == sharing::sparse_totals) {
        unsettled = send_piece(sums, scratch, number - mine.piece, columns);
      } else {
        leave_piece(sums, scratch, number, columns, to.width);
      }
    }
    if constexpr (A::shares == sharing::sparse_totals) {
      // A piece's teams share the work of summing it again.
      if (given.is_long && has_teams) {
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
