// What a block of whole warps does to an array in shared memory: fill it, count in it, and scan it.
#pragma once

#include "../platform/block.cuh"
#include "../warp/scan.cuh"

namespace cusmith::detail {

inline constexpr u32 most_threads = 1024;

/// The whole block sets `length` elements, with no barrier.
template <class T>
CUSMITH_DEVICE void fill_shared(T* array, u32 length, same<T> value) {
  CUSMITH_NO_UNROLL
  for (u32 i = threadIdx.x; i < length; i += blockDim.x) array[i] = value;
}

/// The first step of a counting sort: the whole warp's lanes get consecutive ranks from
/// `counters[bin]`, except where the bin is `no_key`. Shared memory serves lanes with one address
/// in turn, so one lane acts for a warp that agrees.
CUSMITH_DEVICE u32 take_rank(u32* counters, u32 bin) {
  const bool mixed = any(whole_warp, bin != shuffle(whole_warp, bin, 0));
  const bool acts = bin != no_key && (mixed || this_lane() == 0);
  const u32 rank = acts ? count_up(counters + bin, mixed ? 1 : 32) : 0;
  return mixed ? rank : shuffle(whole_warp, rank, 0) + this_lane();
}

template <class Count>
struct prefix_sum {
  Count before;
  Count total;
};

/// Sums `mine` over the threads below this one, and over the whole block. Two calls need a barrier
/// between them. It is a template only so that a program that doesn't use it has no shared array.
template <class Count>
CUSMITH_DEVICE prefix_sum<Count> scan_threads(Count mine) {
  __shared__ u32 warp_totals[32];
  const u32 up_to_mine = inclusive_sum(mine);
  if (this_lane() == 31) warp_totals[threadIdx.x / 32] = up_to_mine;
  block::sync();
  const u32 of_warp = this_lane() < blockDim.x / 32 ? warp_totals[this_lane()] : 0;
  const u32 up_to_warp = inclusive_sum(of_warp);
  return {shuffle(whole_warp, up_to_warp - of_warp, threadIdx.x / 32) + up_to_mine - mine,
          shuffle(whole_warp, up_to_warp, 31)};
}

/// Replaces each of `counts` by the sum of those before it, and gives the sum of all. The whole
/// block calls it after a barrier, and it ends with one.
template <class Count>
CUSMITH_DEVICE u32 scan_in_place(Count* counts, u32 length) {
  // An odd number for each thread keeps the lanes in different banks.
  const u32 each = (length + blockDim.x - 1) / blockDim.x | 1;
  const u32 first = threadIdx.x * each;
  const u32 end = smaller(first + each, length);
  Count mine = 0;
  CUSMITH_NO_UNROLL
  for (u32 i = first; i < end; ++i) mine += counts[i];
  prefix_sum<Count> sums = scan_threads(mine);
  CUSMITH_NO_UNROLL
  for (u32 i = first; i < end; ++i) {
    const Count count = counts[i];
    counts[i] = sums.before;
    sums.before += count;
  }
  block::sync();
  return sums.total;
}

}  // namespace cusmith::detail
