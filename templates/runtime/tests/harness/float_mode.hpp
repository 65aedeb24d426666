// The host thread's float mode, which no result may depend on.
#pragma once

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace cusmith::testing {

#if defined(__x86_64__)
/// Without the low bits, which only record exceptions.
inline unsigned long long float_mode() { return _mm_getcsr() & ~0x3FU; }
inline void flush_subnormals() { _mm_setcsr(_mm_getcsr() | 0x8040); }
#elif defined(__aarch64__)
inline unsigned long long float_mode() {
  unsigned long long mode;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
inline void flush_subnormals() { asm volatile("msr fpcr, %0" ::"r"(float_mode() | 1 << 24)); }
#else
inline unsigned long long float_mode() { return std::fegetround(); }
inline void flush_subnormals() {}
#endif

/// Flushes subnormals, as -ffast-math does, and rounds upwards.
inline void set_hostile_float_mode() {
  std::fesetround(FE_UPWARD);
  flush_subnormals();
}

}  // namespace cusmith::testing
