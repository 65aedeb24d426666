// f64 arithmetic that rounds in a given direction, on bits. It is PTX, which --use_fast_math leaves
// alone.
#pragma once

#include "words.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

#if CUSMITH_SM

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

CUSMITH_DEVICE u32 f64_to_truncated_f32(u64 wide) {
  u32 narrow;
  asm("cvt.rz.f32.f64 %0, %1;" : "=r"(narrow) : "l"(wide));
  return narrow;
}

#else  // The simulator has CUDA's built-in functions.

CUSMITH_DEVICE u64 add_downward(u64 a, u64 b) {
  return to_word(__dadd_rd(same_bits<double>(a), same_bits<double>(b)));
}
CUSMITH_DEVICE u64 add_upward(u64 a, u64 b) {
  return to_word(__dadd_ru(same_bits<double>(a), same_bits<double>(b)));
}
CUSMITH_DEVICE u64 subtract_nearest(u64 a, u64 b) {
  return to_word(same_bits<double>(a) - same_bits<double>(b));
}
CUSMITH_DEVICE u64 f32_to_f64(u32 narrow) { return to_word(double{same_bits<float>(narrow)}); }
CUSMITH_DEVICE u32 f64_to_nearest_f32(u64 wide) {
  return to_word(__double2float_rn(same_bits<double>(wide)));
}
CUSMITH_DEVICE u32 f64_to_truncated_f32(u64 wide) {
  return to_word(__double2float_rz(same_bits<double>(wide)));
}

#endif

/// Cuts off, and sets the last bit if that lost any. Rounding this again to a narrower float gives
/// what rounding `wide` would.
CUSMITH_DEVICE u32 f64_to_odd_f32(u64 wide) {
  const u32 narrow = f64_to_truncated_f32(wide);
  return narrow | (f32_to_f64(narrow) != wide ? 1 : 0);
}

}  // namespace cusmith::detail

#endif  // __CUDACC__
