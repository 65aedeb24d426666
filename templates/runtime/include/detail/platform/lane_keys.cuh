// More of lanes.cuh, for code that merges the lanes with one key into the first of them.
#pragma once

#include "lanes.cuh"

namespace cusmith::detail {

#if CUSMITH_HAS_WARPS

CUSMITH_FUNCTION u32 first_lane(lane_set lanes) { return __clz(static_cast<int>(__brev(lanes))); }

/// The lanes with this lane's `key`, at about half the cost of an address.
CUSMITH_FUNCTION lane_set matching_lanes(lane_set lanes, u32 key) {
  return __match_any_sync(lanes, key);
}

/// Whether all of `lanes` have this lane's address.
CUSMITH_FUNCTION bool all_have(lane_set lanes, const void* address) {
  int same = 0;
  __match_all_sync(lanes, static_cast<u64>(address_of(address)), &same);
  return same != 0;
}

#else

CUSMITH_FUNCTION u32 first_lane(lane_set) { return 0; }
CUSMITH_FUNCTION lane_set matching_lanes(lane_set lanes, u32) { return lanes; }
CUSMITH_FUNCTION bool all_have(lane_set, const void*) { return true; }

#endif

}  // namespace cusmith::detail
