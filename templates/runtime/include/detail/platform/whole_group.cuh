// The barriers of calls that share their work among a whole block or warp. A plain barrier doesn't
// wait for a thread that has returned, so that thread's share would be left undone in silence.
#pragma once

#include "block.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

CUSMITH_DEVICE void sync_whole_block() {
  const auto arrived = static_cast<u32>(__syncthreads_count(1));
  CUSMITH_ENSURE(arrived == block::size(),
                 "every thread of the block must make this call, but some have returned");
}

CUSMITH_DEVICE void sync_whole_warp() {
  const u32 lanes = ~0U >> (32 - warp::size());
  const u32 arrived = __ballot_sync(lanes, 1);
  CUSMITH_ENSURE(arrived == lanes,
                 "every lane of the warp must make this call, but some have returned");
  warp::sync();
}

}  // namespace cusmith::detail

#endif  // __CUDACC__
