// The groups of threads that work together: their rank, size and barrier, in any block shape.
#pragma once

#include "numbers.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

struct block {
  CUSMITH_DEVICE static u32 rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  CUSMITH_DEVICE static u32 size() { return blockDim.x * blockDim.y * blockDim.z; }
  CUSMITH_DEVICE static u32 warps() { return (size() + 31) / 32; }
  CUSMITH_DEVICE static void sync() { __syncthreads(); }
};

/// A block's last warp may have fewer than 32 lanes.
struct warp {
  CUSMITH_DEVICE static u32 index() { return block::rank() / 32; }
  CUSMITH_DEVICE static u32 rank() { return block::rank() % 32; }
  CUSMITH_DEVICE static u32 size() { return smaller(block::size() - index() * 32, 32); }
  CUSMITH_DEVICE static void sync() { __syncwarp(~0U >> (32 - size())); }
};

}  // namespace cusmith::detail

#endif  // __CUDACC__
