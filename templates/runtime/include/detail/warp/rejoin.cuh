// Brings a warp together again.
#pragma once

#include "../platform/lanes.cuh"

namespace cusmith::detail {

/// Ends an update that `lanes` began together. A turn of a loop on memory lets the lanes that wait
/// for it go ahead, and they would stay apart for the rest of the kernel. Only a whole warp waits
/// here, since paths have joined.
CUSMITH_FUNCTION void rejoin(lane_set lanes) {
  if (lanes == ~0U) sync_lanes(~0U);
}

}  // namespace cusmith::detail
