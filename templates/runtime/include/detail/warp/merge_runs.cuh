// Merges the operands of adjacent lanes with one address, whose partners need no asking.
#pragma once

#include "../arithmetic/apply.cuh"
#include "../platform/fixed_shuffles.cuh"
#include "../platform/opaque.cuh"
#include "teams.cuh"

namespace cusmith::detail {

/// Leaves each run's merged values in its first lane, and says whether this is one.
template <auto Merge, class Word, int N>
CUSMITH_FUNCTION bool merge_runs(lane_set lanes, lane_set following, Word (&values)[N]) {
  // From its lowest bit up: which of the lanes above start a new run.
  const u32 starts_above = opaque(~(following >> this_lane() >> 1));
  CUSMITH_UNROLL
  for (u32 step = 1; step < 32; step *= 2) {
    const bool has_partner = (starts_above & ((1U << step) - 1)) == 0;
    // A look at whether the runs have ended costs as much as a step on one or two words.
    if ((N > 2 || step == 4) && !any(lanes, has_partner)) break;
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      const Word theirs = shuffle_from_above(lanes, values[k], step);
      values[k] = choose(has_partner, apply<Merge>(values[k], theirs), values[k]);
    }
  }
  return (following >> this_lane() & 1) == 0;
}

}  // namespace cusmith::detail
