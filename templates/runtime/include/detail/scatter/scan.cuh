// Prefix sums over a warp, and over an array in shared memory whose length only the launch knows.
#pragma once

#include "../platform/block.cuh"
#include "reading.cuh"

namespace cusmith::detail::scattering {

/// The sum of `value` over this lane and those below it.
CUSMITH_DEVICE u32 warp_prefix(u32 value) {
  CUSMITH_UNROLL
  for (u32 step = 1; step < 32; step *= 2) {
    const u32 below = shuffle(whole_warp, value, this_lane() - step);
    if (this_lane() >= step) value += below;
  }
  return value;
}

/// Replaces each of `counts` by the sum of those before it, and gives the sum of all. The whole
/// block calls it, after a barrier, and it ends with one. It is a template only so that a program
/// that doesn't use it has no shared variable.
template <class Count>
CUSMITH_DEVICE u32 scan_in_place(Count* counts, u32 length) {
  __shared__ u32 warp_totals[32];
  // An odd share keeps the lanes in different banks.
  const u32 share = (length + blockDim.x - 1) / blockDim.x | 1;
  const u32 first = threadIdx.x * share;
  const u32 end = smaller(first + share, length);
  u32 mine = 0;
  CUSMITH_NO_UNROLL
  for (u32 i = first; i < end; ++i) mine += counts[i];
  const u32 up_to_mine = warp_prefix(mine);
  if (this_lane() == 31) warp_totals[threadIdx.x / 32] = up_to_mine;
  block::sync();

  const u32 of_warp = this_lane() < blockDim.x / 32 ? warp_totals[this_lane()] : 0;
  const u32 up_to_warp = warp_prefix(of_warp);
  u32 before = shuffle(whole_warp, up_to_warp - of_warp, threadIdx.x / 32) + up_to_mine - mine;
  CUSMITH_NO_UNROLL
  for (u32 i = first; i < end; ++i) {
    const u32 count = counts[i];
    counts[i] = before;
    before += count;
  }
  block::sync();
  return shuffle(whole_warp, up_to_warp, 31);
}

/// The whole block sets `length` elements of shared memory, with no barrier.
template <class T>
CUSMITH_DEVICE void fill_shared(T* array, u32 length, same<T> value) {
  CUSMITH_NO_UNROLL
  for (u32 i = threadIdx.x; i < length; i += blockDim.x) array[i] = value;
}

/// Gives the whole warp's lanes consecutive numbers from `counters[bin]`, but none where the bin is
/// `nowhere`. Shared memory serves lanes with one address in turn, so one lane acts for a full
/// warp.
CUSMITH_DEVICE u32 take_number(u32* counters, u32 bin) {
  const bool mixed = any(whole_warp, bin != shuffle(whole_warp, bin, 0));
  const bool acts = bin != nowhere && (mixed || this_lane() == 0);
  const u32 number = acts ? count_up(counters + bin, mixed ? 1 : 32) : 0;
  return mixed ? number : shuffle(whole_warp, number, 0) + this_lane();
}

}  // namespace cusmith::detail::scattering
