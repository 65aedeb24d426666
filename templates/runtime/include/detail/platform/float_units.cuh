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

}  // namespace cusmith::detail
