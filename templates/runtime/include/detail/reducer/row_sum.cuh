// Merges the rows of a team so that each of its lanes ends up with some elements of the result.
//
// At each step a lane hands half of its elements to a partner, and takes the partner's share of the
// other half. That is about one shuffle for each element, where merging them one by one takes five.
#pragma once

#include "range.cuh"

namespace cusmith::detail {

/// One step, on the first `count` values. The `odd` lane of a pair keeps the odd-numbered ones.
/// Only a lane that is `paired` changes its own.
template <class Reduction, class Bits, int N>
CUSMITH_FUNCTION void halve(lane_set lanes, Bits (&values)[N], int count, u32 partner, bool odd,
                            bool paired) {
  CUSMITH_UNROLL
  for (int k = 0; k < N; k += 2) {
    if (k >= count) break;
    // An element without a neighbour is summed in both lanes; the odd one's copy is never sent.
    const Bits first = values[k];
    const Bits second = values[k + 1 < count ? k + 1 : k];
    const Bits theirs = shuffle(lanes, odd ? first : second, partner);
    if (paired) values[k / 2] = Reduction::merge(odd ? second : first, theirs);
  }
}

/// For a whole warp with one row. N is at most 32.
template <class Range, class Bits, int N>
CUSMITH_FUNCTION void sum_over_warp(const Range& target, size_t index, Bits (&values)[N]) {
  CUSMITH_UNROLL
  for (int step = 1; step < 32; step *= 2) {
    halve<typename Range::reduction>(~0U, values, (N + step - 1) / step, this_lane() ^ step,
                                     (this_lane() & step) != 0, true);
  }
  if (this_lane() < N) target.update_alone(index + this_lane(), values[0]);
}

/// The lanes just above and just below this one in its team; any lane where there is none.
struct neighbours {
  CUSMITH_FUNCTION explicit neighbours(lane_set team)
      : up(first_lane(team & ~1U << this_lane())), down(last_lane(team & ~(~0U << this_lane()))) {}

  u32 up;
  u32 down;
};

/// For any teams of under 32 lanes.
template <class Range, class Bits, int N>
CUSMITH_FUNCTION void sum_over_teams(lane_set lanes, lane_set team, const Range& target,
                                     size_t index, Bits (&values)[N]) {
  using reduction = typename Range::reduction;
  // Halving needs a power of two of lanes. The surplus hand all that they have to a neighbour.
  const u32 size = 1U << last_lane(count_lanes(team));
  const u32 surplus = count_lanes(team) - size;
  u32 rank = count_lanes(team & ~(~0U << this_lane()));
  bool stays = true;
  if (any(lanes, surplus != 0)) {
    const bool paired = rank < 2 * surplus;
    const u32 below = neighbours(team).down;
    stays = !paired || rank % 2 != 0;
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      const Bits theirs = shuffle(lanes, values[k], below);
      if (paired) values[k] = reduction::merge(values[k], theirs);
    }
    team &= ballot(lanes, stays);
    rank = larger(rank / 2, static_cast<u32>(larger(static_cast<int>(rank - surplus), 0)));
  }

  neighbours next(team);
  CUSMITH_UNROLL
  for (int step = 1; step < 16; step *= 2) {
    const bool odd = (rank & step) != 0;
    halve<reduction>(lanes, values, (N + step - 1) / step, odd ? next.down : next.up, odd,
                     u32(step) < size);
    if (step == 8) break;
    next.up = shuffle(lanes, next.up, next.up);
    next.down = shuffle(lanes, next.down, next.down);
  }

  // The lane now holds the elements rank, rank + size, and so on.
  CUSMITH_NO_UNROLL
  for (u32 place = stays ? rank : N; place < N; place += size) {
    target.update_alone(index + place, values[0]);
    if (place + size >= N) break;
    CUSMITH_UNROLL
    for (int k = 0; k + 1 < N; ++k) values[k] = values[k + 1];
  }
}

}  // namespace cusmith::detail
