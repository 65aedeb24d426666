// Merges the rows of a team so that each of its lanes ends up with some elements of the result.
//
// At each step a lane hands half of its elements to a partner, and takes the partner's share of the
// other half. That is about one shuffle for each element, where merging them one by one takes five.
#pragma once

#include "../warp/merge_lanes.cuh"

namespace cusmith::detail {

/// One step, on the first `count` values: `swap(x)` gives the partner's `x`. The `odd` lane of a
/// pair keeps the odd-numbered values. Only a lane that is `paired` changes its own.
template <class Reduction, class Bits, int N, class Swap>
CUSMITH_FUNCTION void halve(Bits (&values)[N], int count, bool odd, bool paired, Swap swap) {
  CUSMITH_UNROLL
  for (int k = 0; k < N; k += 2) {
    if (k >= count) break;
    // An element without a neighbour is summed in both lanes; the odd one's copy is never sent.
    const Bits first = values[k];
    const Bits second = values[k + 1 < count ? k + 1 : k];
    const Bits merged = Reduction::merge(odd ? second : first, swap(odd ? first : second));
    values[k / 2] = paired ? merged : values[k / 2];
  }
}

/// For a whole warp with one row. N is at most 32.
template <class Reduction, class Access, class Bits, int N>
CUSMITH_FUNCTION void sum_over_warp(Bits* row, Bits (&values)[N]) {
  CUSMITH_UNROLL
  for (int step = 1; step < 32; step *= 2) {
    halve<Reduction>(values, (N + step - 1) / step, has_bit(this_lane(), step), true,
                     [step](Bits own) { return shuffle_across(~0U, own, step); });
  }
  if (this_lane() < N) Reduction::update(row + this_lane(), values[0], Access{});
}

/// For any teams.
template <class Reduction, class Access, class Bits, int N>
CUSMITH_FUNCTION void sum_over_teams(lane_set lanes, lane_set team, Bits* row, Bits (&values)[N]) {
  const lane_set lower = ~(~0U << this_lane());
  // Halving needs a power of two of lanes, up to 16, so the lowest ones first merge in pairs.
  const u32 size = 1U << last_lane(smaller(count_lanes(team), 16));
  const u32 surplus = count_lanes(team) - size;
  u32 rank = count_lanes(team & lower);
  const bool folds = rank < 2 * surplus;
  const bool stays = !folds || rank % 2 != 0;
  const lane_set leaving = ballot(lanes, !stays);
  if (leaving != 0) {
    const u32 below = last_lane(team & lower);
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      const Bits merged = Reduction::merge(values[k], shuffle(lanes, values[k], below));
      values[k] = folds ? merged : values[k];
    }
    team &= ~leaving;
    rank = folds ? rank / 2 : rank - surplus;
  }

  // The lanes that are `step` ranks above and below; any lane where there is none.
  u32 up = first_lane(team & ~1U << this_lane());
  u32 down = last_lane(team & lower);
  CUSMITH_UNROLL
  for (int step = 1; step < 16; step *= 2) {
    if (step > 1) {
      up = shuffle(lanes, up, up);
      down = shuffle(lanes, down, down);
    }
    const bool odd = has_bit(rank, step);
    halve<Reduction>(
        values, (N + step - 1) / step, odd, u32(step) < size,
        [lanes, partner = odd ? down : up](Bits own) { return shuffle(lanes, own, partner); });
  }

  // The lane now holds the elements rank, rank + size, and so on.
  if (!stays || rank >= N) return;
  Reduction::update(row + rank, values[0], Access{});
  CUSMITH_NO_UNROLL
  for (u32 place = rank + size; place < N; place += size) {
    advance(values);
    Reduction::update(row + place, values[0], Access{});
  }
}

}  // namespace cusmith::detail
