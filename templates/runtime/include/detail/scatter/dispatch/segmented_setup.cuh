// The sizes of a segmented reduction: its lists, its teams and its scratch. The lengths of segments
// and the numbers of teams decide the order of a row's merges. So they follow from the sizes and
// the accumulator alone, and not from the device, the source, the scratch or any array's alignment.
#pragma once

#include "../kernels/pieces.cuh"
#include "problem.cuh"

namespace cusmith::detail::scattering {

/// No warp's segment should outlast a fair part of the whole call. Nor are there ever so many
/// pieces that one column of their totals would overflow scratch.
inline u32 longest_whole_row(u64 count, const tuning& tuned) {
  return clamped(power_of_two_up_to(count / tuned.pieces_for_all), tuned.least_in_whole_row,
                 larger(power_of_two_up_to(count >> 19), tuned.most_in_whole_row));
}

/// Lists with room for any `count` updates of `cells` rows. Their header isn't among them.
inline segment_lists take_lists(arena& memory, u64 cells, u64 count, u32 longest_whole,
                                bool lists_short_rows, const tuning& tuned) {
  segment_lists made;
  made.longest_whole = longest_whole;
  const u32 usual =
      clamped(4 * count / larger(cells, 1), tuned.least_in_short_row, tuned.most_in_short_row);
  made.longest_short = smaller(count < tuned.few_updates ? usual / 2 : usual, longest_whole);
  const auto rows_over = [=](u32 length) {
    return static_cast<u32>(smaller(cells, count / (u64{length} + 1)));
  };
  made.most.short_rows = rows_over(0);
  made.most.long_rows = rows_over(made.longest_short);
  const u32 splits = rows_over(longest_whole);
  if (splits != 0) made.most.pieces = static_cast<u32>(count / longest_whole) + splits;
  made.most.pieces_of_longest = made.most.pieces;
  if (lists_short_rows) made.short_rows = memory.take<segment>(made.most.short_rows);
  segment* const long_ones = memory.take<segment>(u64{made.most.pieces} + made.most.long_rows);
  if (long_ones != nullptr) made.long_rows = long_ones + made.most.pieces;
  return made;
}

/// Whether a thread takes several single columns of a row that it can't take in packets.
inline bool spreads_columns(u64 width, const tuning& tuned) {
  return width >= tuned.narrowest_spread;
}

inline u32 bits_up_to(u64 number) {
  u32 bits = 0;
  while (u64{2} << bits <= number) ++bits;
  return bits;
}

/// All that decides the order of the merges, beside the lists.
struct merge_order {
  merge_order(const problem& size, const tuning& tuned) : width(size.width) {
    const u32 length = size.traits.packet_length;
    const u32 columns = width % length == 0             ? length
                        : spreads_columns(width, tuned) ? spread_columns
                                                        : 1;
    const u64 lanes = larger(divide_up(width, columns), 1);
    long_bits = bits_up_to(32 / lanes);
    // Teams of few lanes gain more from sharing a row, as their loads then fill whole sectors.
    const u32 for_team = lanes < 4 ? tuned.updates_for_team / 2 : tuned.updates_for_team;
    const u64 rows = larger(smaller(size.cells, size.count), 1);
    // In a small call, threads that would be idle shorten the walk through the longest row.
    const u64 spare =
        smaller(tuned.fewest_threads / lanes / rows, tuned.least_in_short_row / updates_in_run);
    short_bits = smaller(bits_up_to(larger(size.count / rows / for_team, spare)), long_bits);
  }

  /// The length of segment that gives each team of a warp enough to do.
  u32 least_in_bundle(const tuning& tuned) const {
    return smaller(tuned.least_for_piece_team << long_bits, tuned.most_in_whole_row);
  }

  u64 width;
  /// A power of two of teams shares a short row, and another a longer segment.
  u32 short_bits;
  u32 long_bits;
  /// A power of two of pieces is taken as one bundle.
  u32 bundle_bits = 0;
};

/// Several teams are padded to whole stripes, so that they fill their warps.
inline team_shape team_shape_of(u32 lanes, u32 team_bits) {
  const u32 stripe_bits = team_bits == 0 ? 0 : smaller(bits_up_to(2 * lanes - 1), 5 - team_bits);
  lanes = static_cast<u32>(round_up(lanes, 1U << stripe_bits));
  return {lanes, stripe_bits, team_bits, divider(lanes << team_bits)};
}

/// A warp of `join_kernel`, whose threads have a column each. The shape must fill the warp, or
/// its last lanes would take the first columns again.
inline team_shape joining_teams(const merge_order& order) {
  const u32 lanes = order.width > 16 ? 32 : clamped(order.width, 1, 16);
  return team_shape_of(lanes, bits_up_to(32 / lanes));
}

/// For `pieces` of the lists, and `width` columns.
inline piece_scratch take_piece_scratch(arena& scratch, u32 pieces, u64 width,
                                        const accumulator_traits& traits) {
  piece_scratch made;
  made.pieces = pieces;
  if (traits.shares == sharing::sparse_totals) {
    made.exact = take_totals(scratch, pieces / 2, width, traits);
  } else {
    made.totals = scratch.take<u8>(pieces * width * traits.total_bytes);
    made.bands = static_cast<u32>(divide_up(width, 32));
    made.terms = scratch.take<u32>(u64{pieces} * made.bands);
    made.arrivals = scratch.take<u32>(u64{pieces} * made.bands);
  }
  return made;
}

/// Whether to go through all rows by their bounds, rather than through the list of short ones. An
/// entry of that costs as much as a narrow row.
inline bool takes_all_rows(const problem& size) {
  return size.cells <= size.count && size.width * size.traits.element_bytes < 64;
}

}  // namespace cusmith::detail::scattering
