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

/// Merges the rows of lanes that may repeat them, and sends the results. Returns false, having done
/// nothing, if no row is repeated after all.
template <class Range, class Bits, int N>
CUSMITH_FUNCTION bool merge_rows(lane_set lanes, const Range& target, size_t index,
                                 packed_row<Bits, N>& values, bool one_team, bool follows) {
  using reduction = typename Range::reduction;
  constexpr bool can_halve = reduction::direct && N > 2;
  const Bits* const row = target.data + index;
  const lane_set following = ballot(lanes, follows) & lanes << 1;
  bool in_runs = 2 * count_lanes(following) >= count_lanes(lanes);

  lane_set team = lanes;
  if (one_team) {
    if (!upper_halves_agree(lanes, row, last_lane(lanes))) return false;
    if constexpr (reduction::direct) {
      if (lanes == ~0U) return sum_over_warp(target, index, values.units), true;
    }
    in_runs = false;
  } else if (in_runs) {
    const u32 below = this_lane() - (following >> this_lane() & 1);
    if (!upper_halves_agree(lanes, row, below)) return false;
    team = run_of_lanes(following);
  } else {
    team = find_team(lanes, row);
  }

  const u32 teams = one_team ? 1 : count_lanes(ballot(lanes, this_lane() == last_lane(team)));
  if (teams == count_lanes(lanes)) return false;
  if constexpr (can_halve) {
    if (one_team || teams * lanes_worth_halving <= count_lanes(lanes)) {
      return sum_over_teams(lanes, team, target, index, values.units), true;
    }
  }
  constexpr auto merge = unit_merge<reduction>();
  if (in_runs ? merge_runs<merge>(lanes, following, values.units)
              : merge_team<merge>(lanes, team, values.units)) {
    send_in_pieces(target, index, values);
  }
  return true;
}

template <int N, class Range, class Bits>
CUSMITH_FUNCTION void update_window(const Range& target, size_t index, const Bits* operands) {
  packed_row<Bits, N> values(operands);
  const lane_set lanes = active_lanes();
  const u32 low = low_half(target.data + index);
  const bool with_last = shuffle(lanes, low, last_lane(lanes)) == low;
  const bool follows = shuffle(lanes, low, this_lane() - 1) == low;
  // Where several lanes share a long row, the same piece comes back at a distance.
  const bool far_repeat = shuffle(lanes, low, this_lane() ^ 16) == low;
  const bool one_team = !any(lanes, !with_last);
  const bool promising =
      one_team || N * sizeof(Bits) >= window_bytes_worth_matching ||
      count_lanes(ballot(lanes, with_last || follows || far_repeat)) >= signs_worth_matching;
  if (!promising || !merge_rows(lanes, target, index, values, one_team, follows)) {
    if constexpr (Range::reduction::direct) {
      spread_rows(lanes, target, index, values);
    } else {
      send_in_pieces(target, index, values);
    }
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
