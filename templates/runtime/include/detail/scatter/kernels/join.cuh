// Finishes the split rows of a segmented reduction: it merges their pieces' totals in a fixed tree,
// or rounds their superaccumulators.
#pragma once

#include "pieces.cuh"
#include "table_row.cuh"

namespace cusmith::detail::scattering {

/// Whether this warp is the last of `expected` to come. It then sees what the others wrote before.
CUSMITH_DEVICE bool arrives_last(u32* counter, u32 expected) {
  fence_device();
  sync_lanes(whole_warp);
  const u32 before = this_lane() == 0 ? count_up(counter, 1) : 0;
  if (shuffle(whole_warp, before, 0) != expected - 1) return false;
  sync_lanes(whole_warp);
  fence_device();
  return true;
}

/// The whole warp merges a band of a row's `pieces`, from the node of the tree that starts at
/// `node`. A node's totals are kept where its first piece's were. The warp that brings a node's
/// last child goes on with that, so none waits. True for the one that ends up with the whole row.
template <class A>
CUSMITH_DEVICE bool merge_pieces(tally<A, 1>& mine, const piece_scratch& scratch, u32 first_piece,
                                 u32 pieces, u32 node, u32 level, const team_shape& shape,
                                 team_place place, u32 band, u32 column, u32 width) {
  const auto total_of = [&](u32 piece) -> typename A::total& {
    return static_cast<typename A::total*>(
        scratch.totals)[u64{first_piece + piece} * width + smaller(column, width - 1)];
  };
  const auto of_band = [&](u32 piece) { return u64{first_piece + piece} * scratch.bands + band; };
  const u32 fan_bits = shape.team_bits + children_for_team_bits;
  const auto children_of = [&](u32 parent) {
    return smaller(((pieces - 1 - parent) >> level) + 1, 1U << fan_bits);
  };
  CUSMITH_NO_UNROLL
  for (;;) {
    constexpr u32 held = held_for_joining<typename A::total>;
    const u32 children = children_of(node);
    mine = {};
    CUSMITH_NO_UNROLL
    for (u32 first = place.team; first < children; first += held << shape.team_bits) {
      typename A::total totals[held];
      u32 terms[held];
      CUSMITH_UNROLL
      for (u32 j = 0; j < held; ++j) {
        const u32 child = node + (smaller(first + (j << shape.team_bits), children - 1) << level);
        totals[j] = total_of(child);
        terms[j] = scratch.terms[of_band(child)];
      }
      CUSMITH_UNROLL
      for (u32 j = 0; j < held; ++j) {
        const bool exists = first + (j << shape.team_bits) < children;
        const typename A::total merged = A::merge(mine.sums[0], totals[j]);
        if (exists) mine.sums[0] = merged;
        mine.terms += exists ? terms[j] : 0;
      }
    }
    merge_teams<true>(mine, shape);
    if ((pieces - 1) >> level >> fan_bits == 0) return true;

    sync_lanes(whole_warp);
    if (place.team == 0 && column < width) total_of(node) = mine.sums[0];
    if (this_lane() == 0) scratch.terms[of_band(node)] = mine.terms;
    level += fan_bits;
    node = node >> level >> fan_bits << fan_bits << level;
    // A node counts arrivals where its second child starts, which no other node does.
    if (children_of(node) == 1) {
      sync_lanes(whole_warp);
    } else if (!arrives_last(scratch.arrivals + of_band(node + (1U << level)), children_of(node))) {
      return false;
    }
  }
}

namespace {

/// Each lane looks at a piece, and its warp takes those at which a node of the tree starts, for the
/// band `blockIdx.y`. The kernel also reports the lists' lengths to the host, if that has asked.
template <class A>
__global__ __launch_bounds__(simple_threads) void join_kernel(row_output<typename A::element> to,
                                                              segment_lists lists, u32 bundle_bits,
                                                              team_shape shape,
                                                              piece_scratch scratch,
                                                              report_target report) {
  constexpr u32 warps = simple_threads / 32;
  follow_previous_kernel();
  const u32 listed = lists.header->counts.pieces;
  report.write(lists.header->counts);
  const team_place place(shape, this_lane());
  const thread_columns<1, 1> columns(blockIdx.y, shape.lanes, place.lane, to.width);
  const bool stores = place.team == 0 && columns.has(0);
  const segment* const all = lists.long_rows - listed;
  const auto pieces_of = [&](segment one) {
    return one.piece + divide_up(one.end - one.first, lists.longest_whole);
  };
  constexpr bool is_exact = A::shares == sharing::sparse_totals;
  const u32 within_node =
      is_exact ? ~0U : (1U << (bundle_bits + shape.team_bits + children_for_team_bits)) - 1;
  const u32 step = gridDim.x * warps;
  for (u32 first = blockIdx.x * warps + this_warp(); first < listed; first += 32 * step) {
    const u32 own = first + this_lane() * step;
    const segment seen = all[smaller(own, listed - 1)];
    const bool starts =
        own < listed && (seen.piece & within_node) == 0 && pieces_of(seen) > 1U << bundle_bits;
    for (lane_set left = ballot(whole_warp, starts); left != 0; left &= left - 1) {
      const u32 number = first + first_lane(left) * step;
      const segment mine = all[number];
      if constexpr (is_exact) {
        if (!stores) continue;
        typename A::element* const element = to.table + (mine.row * to.pitch + columns[0]);
        const auto total = A::load_total(scratch.exact, scratch.exact_cell(number, columns[0]));
        if (A::is_untouched(total) && to.old_values != initial::ignored) continue;
        auto value = to.old_values == initial::included ? *element : A::empty();
        A::finish(total, 0, true, value);
        *element = value;
      } else {
        const table_row<A, thread_columns<1, 1>> row(to, mine.row, columns, stores);
        tally<A, 1> sums;
        if (merge_pieces(sums, scratch, number - mine.piece, pieces_of(mine), mine.piece,
                         bundle_bits, shape, place, blockIdx.y, columns[0], to.width) &&
            stores)
          row.store(sums);
      }
    }
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
