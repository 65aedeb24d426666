// Chooses how the rows of a warp's lanes reach memory.
#pragma once

#include "../warp/rejoin.cuh"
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

template <class Reduction, int N>
inline constexpr bool halves_rows = Reduction::direct&& N > 2;

template <class Reduction>
CUSMITH_FUNCTION constexpr auto unit_merge() {
  if constexpr (sizeof(typename Reduction::bits) < 4) {
    return each_field<Reduction::merge>;
  } else {
    return Reduction::merge;
  }
}

/// Looks for three cheap signs of repeats. Where several lanes share a long row, the same piece of
/// it comes back at a distance.
CUSMITH_FUNCTION bool rows_may_repeat(lane_set lanes, const void* row) {
  const u32 low = low_half(row);
  const bool sign = either(either(shuffle(lanes, low, last_lane(lanes)) == low,
                                  shuffle(lanes, low, this_lane() - 1) == low),
                           shuffle_across(lanes, low, 16) == low);
  return count_lanes(ballot(lanes, sign)) >= signs_worth_matching;
}

/// For any lanes, whatever rows they share.
template <class Range, class Bits, int N>
CUSMITH_FUNCTION void merge_and_send(const Range& target, size_t index,
                                     packed_row<Bits, N> values) {
  using reduction = typename Range::reduction;
  constexpr auto merge = unit_merge<reduction>();
  Bits* const row = target.data + index;
  if constexpr (!halves_rows<reduction, N>) {
    const lane_set lanes = lanes_around<reduction::is_expression>();
    const lane_set following = followers(lanes, row);
    if (2 * count_lanes(following) >= count_lanes(lanes)) {
      if (merge_runs<merge>(lanes, following, values.units)) send_in_pieces(target, index, values);
      return;
    }
  }

  // Read afresh, for the reason that merge_lanes.cuh gives.
  const lane_set lanes = lanes_around<reduction::is_expression>();
  bool merged = false;
  if (N * sizeof(Bits) >= window_bytes_worth_matching || rows_may_repeat(lanes, row)) {
    const lane_set team = find_team(lanes, row);
    const u32 teams = count_lanes(ballot(lanes, this_lane() == last_lane(team)));
    if constexpr (halves_rows<reduction, N>) {
      if (teams * lanes_worth_halving <= count_lanes(lanes))
        return sum_over_teams<reduction, typename Range::how>(lanes, team, row, values.units);
    }
    merged = teams != count_lanes(lanes);
    if (merged && !merge_team<merge>(lanes, team, values.units)) return;
  }
  if constexpr (reduction::direct) {
    if (!merged && spread_rows(active_lanes(), target, index, values)) return;
  }
  send_in_pieces(target, index, values);
}

template <int N, class Range, class Bits>
CUSMITH_FUNCTION void update_window(const Range& target, size_t index, const Bits* operands) {
  using reduction = typename Range::reduction;
  const lane_set lanes = active_lanes();
  packed_row<Bits, N> values(operands);
  if constexpr (halves_rows<reduction, N>) {
    // Joined by &&, the two tests would pass their result through a register.
    if (lanes == ~0U) {
      if (all_have(~0U, target.data + index)) {
        sum_over_warp<reduction, typename Range::how>(target.data + index, values.units);
        return rejoin(~0U);
      }
    }
  }
  merge_and_send(target, index, values);
  rejoin(lanes);
}

template <int N, class Range, class Operand>
CUSMITH_FUNCTION void update_by_windows(const Range& target, size_t index, Operand operand) {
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

/// From any lanes. `operand(k)` gives the row's k-th element, as a word or a record.
template <int N, class Range, class Operand>
CUSMITH_FUNCTION void update_row(const Range& target, size_t index, Operand operand) {
  if constexpr (is_record<typename Range::bits>) {
    for (int k = 0; k < N; ++k) target.update(index + k, operand(k));
  } else {
    update_by_windows<N>(target, index, operand);
  }
}

}  // namespace cusmith::detail
