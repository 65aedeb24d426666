// Exchanges between the lanes of a warp. A host thread is a warp of one lane.
#pragma once

#include "words.cuh"

namespace cusmith::detail {

/// One bit for each lane.
using lane_set = u32;

#if CUSMITH_HAS_WARPS

CUSMITH_FUNCTION u32 this_lane() {
#if CUSMITH_SM
  u32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
#else
  return simulated_lane();
#endif
}

CUSMITH_FUNCTION lane_set active_lanes() { return __activemask(); }
CUSMITH_FUNCTION lane_set ballot(lane_set lanes, bool vote) { return __ballot_sync(lanes, vote); }
CUSMITH_FUNCTION bool any(lane_set lanes, bool vote) { return __any_sync(lanes, vote); }
CUSMITH_FUNCTION void sync_lanes(lane_set lanes) { __syncwarp(lanes); }
CUSMITH_FUNCTION u32 count_lanes(lane_set lanes) { return __popc(lanes); }
CUSMITH_FUNCTION u32 last_lane(lane_set lanes) { return 31 - __clz(static_cast<int>(lanes)); }

CUSMITH_FUNCTION u32 shuffle_register(lane_set lanes, u32 value, u32 source) {
  return __shfl_sync(lanes, value, static_cast<int>(source));
}

/// The lanes with this lane's address. It costs some cycles for each distinct address.
CUSMITH_FUNCTION lane_set matching_lanes(lane_set lanes, const void* address) {
  return __match_any_sync(lanes, static_cast<u64>(address_of(address)));
}

#else

CUSMITH_FUNCTION u32 this_lane() { return 0; }
CUSMITH_FUNCTION lane_set active_lanes() { return 1; }
CUSMITH_FUNCTION lane_set ballot(lane_set, bool vote) { return vote ? 1 : 0; }
CUSMITH_FUNCTION bool any(lane_set, bool vote) { return vote; }
CUSMITH_FUNCTION void sync_lanes(lane_set) {}
CUSMITH_FUNCTION u32 count_lanes(lane_set lanes) { return lanes; }
CUSMITH_FUNCTION u32 last_lane(lane_set) { return 0; }
CUSMITH_FUNCTION u32 shuffle_register(lane_set, u32 value, u32) { return value; }
CUSMITH_FUNCTION lane_set matching_lanes(lane_set lanes, const void*) { return lanes; }

#endif

/// The same `lanes`, for use after a branch has parted them. ptxas trusts that lanes which run
/// together hold the same set from `active_lanes`. But where paths join, lanes from another turn of
/// a loop can come in, and sm_90 then hangs. A set that depends on the lane is tested at each use.
CUSMITH_FUNCTION lane_set after_branch(lane_set lanes) { return lanes | 1U << this_lane(); }

/// The `value` of lane `source`, which counts modulo 32. A lane outside `lanes` gives any value.
template <class Word>
CUSMITH_FUNCTION Word shuffle(lane_set lanes, Word value, u32 source) {
  if constexpr (sizeof(Word) <= 4) {
    return static_cast<Word>(shuffle_register(lanes, value, source));
  } else {
    using halves = two<word<sizeof(Word) / 2>>;
    const auto parts = same_bits<halves>(value);
    return to_word(halves{shuffle(lanes, parts.low, source), shuffle(lanes, parts.high, source)});
  }
}

}  // namespace cusmith::detail
