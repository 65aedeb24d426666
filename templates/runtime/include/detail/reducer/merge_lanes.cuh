// Merges the operands of a warp's lanes that reduce into one address, when that pays.
#pragma once

#include "../atomic/teams.cuh"

namespace cusmith::detail {

/// With fewer repeated addresses in a warp, memory merges them sooner than the lanes could.
inline constexpr u32 repeats_worth_merging = 8;

/// Leaves each team's merged value in its first lane, in log2(team size) steps.
template <auto Merge, class Word>
CUSMITH_FUNCTION Word merge_team(lane_set lanes, lane_set team, Word value) {
  constexpr u32 nobody = 32;
  const lane_set above = team & ~1U << this_lane();
  u32 partner = above != 0 ? first_lane(above) : nobody;
  while (any(lanes, partner != nobody)) {
    const Word theirs = shuffle(lanes, value, partner);
    const u32 their_partner = shuffle(lanes, partner, partner);
    if (partner != nobody) {
      value = apply<Merge>(value, theirs);
      partner = their_partner;
    }
  }
  return value;
}

/// The same for runs of adjacent lanes, whose partners need no asking.
template <auto Merge, class Word>
CUSMITH_FUNCTION Word merge_runs(lane_set lanes, lane_set following, Word value) {
  // The lanes that are in one run with the lane `step` below them.
  lane_set joined = following;
  for (u32 step = 1; joined != 0; step *= 2) {
    const Word theirs = shuffle(lanes, value, this_lane() + step);
    if ((joined >> step >> this_lane() & 1) != 0) value = apply<Merge>(value, theirs);
    joined &= joined << step;
  }
  return value;
}

/// False if another lane has taken over this one's `value`.
///
/// One vote looks for two cheap signs of repeats: the address of the lane below (sorted or
/// segmented indices), and that of the first lane (few distinct ones). It may err, as it only picks
/// a method.
template <auto Merge, class Word>
CUSMITH_FUNCTION bool merge_lanes(const void* address, Word& value) {
  const lane_set lanes = active_lanes();
  const u32 low = static_cast<u32>(address_of(address));
  const u32 below = shuffle(lanes, low, this_lane() - 1);
  const u32 first = shuffle(lanes, low, first_lane(lanes));
  const u32 repeats = count_lanes(ballot(lanes, low == below || low == first));
  if (repeats < repeats_worth_merging) return true;

  const lane_set following = followers(lanes, address);
  if (2 * count_lanes(following) >= count_lanes(ballot(lanes, low == first))) {
    value = merge_runs<Merge>(lanes, following, value);
    return (following >> this_lane() & 1) == 0;
  }
  const lane_set team = matching_lanes(lanes, address);
  value = merge_team<Merge>(lanes, team, value);
  return this_lane() == first_lane(team);
}

}  // namespace cusmith::detail
