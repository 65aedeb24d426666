// f64 arithmetic that rounds in a given direction, on bits. It is PTX, which --use_fast_math leaves
// alone.
#pragma once

#include "base.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

CUSMITH_DEVICE u64 add_downward(u64 a, u64 b) {
  asm("add.rm.f64 %0, %0, %1;" : "+l"(a) : "l"(b));
  return a;
}

CUSMITH_DEVICE u64 add_upward(u64 a, u64 b) {
  asm("add.rp.f64 %0, %0, %1;" : "+l"(a) : "l"(b));
  return a;
}

CUSMITH_DEVICE u64 subtract_nearest(u64 a, u64 b) {
  asm("sub.rn.f64 %0, %0, %1;" : "+l"(a) : "l"(b));
  return a;
}

CUSMITH_DEVICE u64 f32_to_f64(u32 narrow) {
  u64 wide;
  asm("cvt.f64.f32 %0, %1;" : "=l"(wide) : "r"(narrow));
  return wide;
}

CUSMITH_DEVICE u32 f64_to_nearest_f32(u64 wide) {
  u32 narrow;
  asm("cvt.rn.f32.f64 %0, %1;" : "=r"(narrow) : "l"(wide));
  return narrow;
}

/// Cuts off, and sets the last bit if that lost any. Rounding this again to a narrower float gives
/// what rounding `wide` would.
CUSMITH_DEVICE u32 f64_to_odd_f32(u64 wide) {
  u32 narrow;
  asm("cvt.rz.f32.f64 %0, %1;" : "=r"(narrow) : "l"(wide));
  return narrow | (f32_to_f64(narrow) != wide ? 1 : 0);
}

}  // namespace cusmith::detail

#endif  // __CUDACC__
