// Chooses how the rows of a warp's lanes reach memory.
#pragma once

#include "row_spread.cuh"
#include "row_sum.cuh"

namespace cusmith::detail {

/// A row is handled in windows of up to this size, which stay in registers.
inline constexpr size_t window_bytes = 64;
/// From this size on, a window costs so much that looking for its team always pays.
inline constexpr size_t window_bytes_worth_matching = 32;
/// For a smaller one, so many lanes must show a sign of repeating a row.
inline constexpr u32 signs_worth_matching = 4;
/// Teams sum their rows by halves if they have this many lanes on average.
inline constexpr u32 lanes_worth_halving = 4;

template <class Reduction>
CUSMITH_FUNCTION constexpr auto unit_merge() {
  if constexpr (sizeof(typename Reduction::bits) < 4) {
    return each_field<Reduction::merge>;
  } else {
    return Reduction::merge;
  }
}

// Each step below reads the lanes afresh, for the reason that merge_lanes.cuh gives. Should some
// have gone ahead meanwhile, what is left of a team is still a team.

CUSMITH_FUNCTION bool all_in_one_row(lane_set lanes, const void* row) {
  const u64 mine = address_of(row);
  return !any(lanes, shuffle(lanes, mine, last_lane(lanes)) != mine);
}

/// Looks for three cheap signs of repeats. Where several lanes share a long row, the same piece of
/// it comes back at a distance.
CUSMITH_FUNCTION bool rows_may_repeat(const void* row) {
  const lane_set lanes = active_lanes();
  const u32 low = low_half(row);
  const bool sign = either(either(shuffle(lanes, low, last_lane(lanes)) == low,
                                  shuffle(lanes, low, this_lane() - 1) == low),
                           shuffle_across(lanes, low, 16) == low);
  return count_lanes(ballot(lanes, sign)) >= signs_worth_matching;
}

enum class sharing { none, small_teams, large_teams, runs };

/// How the lanes share their rows. `team` becomes this lane's.
template <bool CanHalve>
CUSMITH_FUNCTION sharing find_row_teams(const void* row, lane_set& team) {
  const lane_set lanes = active_lanes();
  const lane_set following = followers(lanes, row);
  if (2 * count_lanes(following) >= count_lanes(lanes)) {
    team = run_of_lanes(following);
    return CanHalve && count_lanes(lanes & ~following) * lanes_worth_halving <= count_lanes(lanes)
               ? sharing::large_teams
               : sharing::runs;
  }
  const lane_set present = active_lanes();
  team = find_team(present, row);
  const u32 teams = count_lanes(ballot(present, this_lane() == last_lane(team)));
  if (teams == count_lanes(present)) return sharing::none;
  return CanHalve && teams * lanes_worth_halving <= count_lanes(present) ? sharing::large_teams
                                                                         : sharing::small_teams;
}

/// Leaves each team's merged row in one of its lanes, and says whether this is one.
template <class Reduction, class Unit, int N>
CUSMITH_FUNCTION bool merge_whole_rows(sharing found, lane_set team, Unit (&units)[N]) {
  constexpr auto merge = unit_merge<Reduction>();
  if (found == sharing::runs) {
    const lane_set lanes = active_lanes();
    return merge_runs<merge>(lanes, ballot(lanes, (team << 1 >> this_lane() & 1) != 0) & lanes << 1,
                             units);
  }
  const lane_set lanes = active_lanes();
  return merge_team<merge>(lanes, team & lanes, units);
}

template <int N, class Range, class Bits>
CUSMITH_FUNCTION void update_window(const Range& target, size_t index, const Bits* operands) {
  using reduction = typename Range::reduction;
  using how = typename Range::how;
  constexpr bool can_halve = reduction::direct && N > 2;
  packed_row<Bits, N> values(operands);
  Bits* const row = target.data + index;
  const lane_set lanes = active_lanes();
  lane_set team = lanes;
  sharing found = sharing::none;
  if (reduction::direct && all_in_one_row(lanes, row)) {
    if constexpr (reduction::direct) {
      if (lanes == ~0U) return sum_over_warp<reduction, how>(row, values.units), sync_lanes(~0U);
    }
    if (count_lanes(lanes) > 1) found = can_halve ? sharing::large_teams : sharing::small_teams;
  } else if (N * sizeof(Bits) >= window_bytes_worth_matching || rows_may_repeat(row)) {
    found = find_row_teams<can_halve>(row, team);
    // Only these lanes wait below; any other could be at its next row by the time that teams merge.
    team &= lanes;
  }

  if (reduction::direct && found == sharing::none) {
    if constexpr (reduction::direct) spread_rows(active_lanes(), target, index, values);
  } else if (can_halve && found == sharing::large_teams) {
    const lane_set present = active_lanes();
    if constexpr (can_halve)
      sum_over_teams<reduction, how>(present, team & present, row, values.units);
  } else if (found == sharing::none || merge_whole_rows<reduction>(found, team, values.units)) {
    send_in_pieces(target, index, values);
  }
  sync_lanes(lanes);
}

/// From any lanes. `operand(k)` gives the row's k-th element, as a word.
template <int N, class Range, class Operand>
CUSMITH_FUNCTION void update_row(const Range& target, size_t index, Operand operand) {
  using bits = typename Range::bits;
  constexpr int most = window_bytes / sizeof(bits);
  constexpr int rest = N % most;
  [[maybe_unused]] bits window[most];
  if constexpr (N >= most) {
    for (int first = 0; first < N - rest; first += most) {
      CUSMITH_UNROLL
      for (int k = 0; k < most; ++k) window[k] = operand(first + k);
      update_window<most>(target, index + first, window);
    }
  }
  if constexpr (rest == 1) {
    target.update(index + N - 1, operand(N - 1));
  } else if constexpr (rest > 1) {
    CUSMITH_UNROLL
    for (int k = 0; k < rest; ++k) window[k] = operand(N - rest + k);
    update_window<rest>(target, index + N - rest, window);
  }
}

}  // namespace cusmith::detail
