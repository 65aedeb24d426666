// Lets one routine serve a block of the device, and a thread of the host.
#pragma once

#include "harness/routines.cuh"

namespace cusmith::testing {

/// Spreads `count` calls over the block, between barriers.
template <class Function>
cusmith_FUNCTION void together(unsigned int count, Function function) {
#if cusmith_SM
  __syncthreads();
  for (unsigned int i = thread_in_block(); i < count; i += threads_in_block()) function(i);
  __syncthreads();
#else
  for (unsigned int i = 0; i < count; ++i) function(i);
#endif
}

template <class Function>
cusmith_FUNCTION void alone(Function function) {
  together(1, [&](unsigned int) { function(); });
}

}  // namespace cusmith::testing
