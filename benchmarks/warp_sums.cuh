// What the hand-written peers share.
#pragma once

namespace bench {

constexpr unsigned int all_lanes = 0xFFFFFFFF;

/// As gsplat does: the whole warp sums each element by shuffles, and one lane adds the sums.
template <int N>
__device__ void add_warp_sums(float* row, const float* terms, bool takes_part) {
  float sums[N];
#pragma unroll
  for (int k = 0; k < N; ++k) {
    sums[k] = takes_part ? terms[k] : 0;
#pragma unroll
    for (int step = 16; step > 0; step /= 2) sums[k] += __shfl_xor_sync(all_lanes, sums[k], step);
  }
  if (threadIdx.x % 32 != 0) return;
#pragma unroll
  for (int k = 0; k < N; ++k) atomicAdd(row + k, sums[k]);
}

}  // namespace bench
