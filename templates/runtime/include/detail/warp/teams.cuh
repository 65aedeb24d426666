// Finds teams: the lanes of a warp that update one address.
//
// An update goes through one team, once. An atomic's team chains its operations in a retry loop
// (../atomic/retry.cuh); a reducer's merges its operands first (merge_lanes.cuh).
#pragma once

#include "../platform/lanes.cuh"

namespace cusmith::detail {

/// The lanes that have the address of the lane just below them.
CUSMITH_FUNCTION lane_set followers(lane_set lanes, const void* address) {
  const u64 mine = address_of(address);
  return ballot(lanes, shuffle(lanes, mine, this_lane() - 1) == mine) & lanes << 1;
}

/// This lane's run of adjacent lanes with one address: a cheap subset of its matching lanes.
CUSMITH_FUNCTION lane_set run_of_lanes(lane_set following) {
  const lane_set above = ~1U << this_lane();
  const lane_set later_starts = ~following & above;
  const lane_set before_next_start = (later_starts & (0 - later_starts)) - 1;
  return before_next_start & ~0U << last_lane(~following & ~above);
}

}  // namespace cusmith::detail
