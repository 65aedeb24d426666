// The same as float_units.cuh, for the floats of 8 and 16 bits that a target has instructions for.
#pragma once

#include "float_units.cuh"

namespace cusmith::detail {

struct f16_unit {
#if CUSMITH_SM
  CUSMITH_FUNCTION static u16 add(u16 a, u16 b) {
    asm("add.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
  }
  CUSMITH_FUNCTION static u16 mul(u16 a, u16 b) {
    asm("mul.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
  }
  CUSMITH_FUNCTION static u32 widen(u16 a) {
    u32 wide;
    asm("cvt.f32.f16 %0, %1;" : "=r"(wide) : "h"(a));
    return wide;
  }
  CUSMITH_FUNCTION static u16 narrow(u32 wide) {
    u16 a;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(a) : "r"(wide));
    return a;
  }
#endif
  CUSMITH_PTX_EXTREMES(u16, "f16", "h")
};

struct bf16_unit {
#if CUSMITH_HAS_BF16_MATH
  // The first bf16 hardware has no add or multiply, but a * 1 + b and a * b + -0 round once too.
  CUSMITH_FUNCTION static u16 add(u16 a, u16 b) { return fused(a, 0x3F80, b); }
  CUSMITH_FUNCTION static u16 mul(u16 a, u16 b) { return fused(a, b, 0x8000); }

  CUSMITH_FUNCTION static u16 fused(u16 a, u16 factor, u16 addend) {
    asm("fma.rn.bf16 %0, %0, %1, %2;" : "+h"(a) : "h"(factor), "h"(addend));
    return a;
  }

  CUSMITH_FUNCTION static u16 narrow(u32 wide) {
    u16 a;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(a) : "r"(wide));
    return a;
  }
#endif
  CUSMITH_PTX_EXTREMES(u16, "bf16", "h")
};

/// Converts between f32 and the fp8 type with `Mantissa` bits.
template <int Mantissa>
struct fp8_unit {
#if CUSMITH_HAS_FP8_CONVERSIONS
  CUSMITH_FUNCTION static u32 widen(u8 a) {
    u32 halves = u32{a} << 8;  // e5m2 is the upper byte of an f16.
    if constexpr (Mantissa == 3) asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(u16{a}));
    return f16_unit::widen(static_cast<u16>(halves));
  }

  CUSMITH_FUNCTION static u8 narrow(u32 wide) {
    u16 pair;
    if constexpr (Mantissa == 3) {
      asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "r"(wide));
    } else {
      asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "r"(wide));
    }
    return static_cast<u8>(pair);
  }
#endif
};

}  // namespace cusmith::detail
