// Float arithmetic on bits. On the device it is PTX, which --use_fast_math leaves alone.
#pragma once

#include "soft_floats.cuh"
#include "words.cuh"

// min and max, where a NaN wins, and fmin and fmax, where it loses. The names are in parentheses
// since other headers define macros with them.
#if CUSMITH_HAS_FLOAT_EXTREMES
#define CUSMITH_PTX_EXTREME(name, instruction, Bits, constraint)         \
  CUSMITH_FUNCTION static Bits(name)(Bits a, Bits b) {                   \
    asm(instruction " %0, %0, %1;" : "+" constraint(a) : constraint(b)); \
    return a;                                                            \
  }
#define CUSMITH_PTX_EXTREMES(Bits, type, constraint)          \
  CUSMITH_PTX_EXTREME(min, "min.NaN." type, Bits, constraint) \
  CUSMITH_PTX_EXTREME(max, "max.NaN." type, Bits, constraint) \
  CUSMITH_PTX_EXTREME(fmin, "min." type, Bits, constraint)    \
  CUSMITH_PTX_EXTREME(fmax, "max." type, Bits, constraint)
#else
#define CUSMITH_PTX_EXTREMES(Bits, type, constraint)
#endif

namespace cusmith::detail {

struct f32_unit {
#if CUSMITH_SM
  CUSMITH_FUNCTION static u32 add(u32 a, u32 b) {
    asm("add.rn.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }
  CUSMITH_FUNCTION static u32 mul(u32 a, u32 b) {
    asm("mul.rn.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
  }
#else
  CUSMITH_FUNCTION static u32 add(u32 a, u32 b) { return soft_float<u32, 23>::add(a, b); }
  CUSMITH_FUNCTION static u32 mul(u32 a, u32 b) { return soft_float<u32, 23>::mul(a, b); }
#endif
  CUSMITH_PTX_EXTREMES(u32, "f32", "r")
};

struct f64_unit {
#if CUSMITH_SM
  CUSMITH_FUNCTION static u64 add(u64 a, u64 b) {
    asm("add.rn.f64 %0, %0, %1;" : "+l"(a) : "l"(b));
    return a;
  }
  CUSMITH_FUNCTION static u64 mul(u64 a, u64 b) {
    asm("mul.rn.f64 %0, %0, %1;" : "+l"(a) : "l"(b));
    return a;
  }
#else
  CUSMITH_FUNCTION static u64 add(u64 a, u64 b) { return soft_float<u64, 52>::add(a, b); }
  CUSMITH_FUNCTION static u64 mul(u64 a, u64 b) { return soft_float<u64, 52>::mul(a, b); }
#endif
};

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
