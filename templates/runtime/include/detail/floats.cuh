// What each operation stores in a floating cell. `a` is the stored value, `b` the operand.
//
// Everything works on bits, so it needs none of the toolkit's operators (PyTorch turns them off)
// and serves any type of the same layout. Device arithmetic is PTX, safe from --use_fast_math.
#pragma once

#include "words.cuh"

// From sm_80, one instruction does each of ordered_float's four comparisons.
#ifndef CUSMITH_PTX_EXTREMES
#if CUSMITH_SM >= 80
#define CUSMITH_PTX_EXTREME(name, instruction, Bits, constraint)         \
  CUSMITH_FUNCTION static Bits name(Bits a, Bits b) {                    \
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
#endif

namespace cusmith::detail {

/// The operations that only compare. `Largest` is the largest magnitude that is no NaN.
template <class Bits, Bits Largest>
struct ordered_float {
  using bits = Bits;
  static constexpr Bits largest = Largest;
  static constexpr Bits sign = Bits(Bits{1} << (sizeof(Bits) * 8 - 1));

  CUSMITH_FUNCTION static Bits magnitude(Bits a) { return Bits(a & (sign - 1)); }
  CUSMITH_FUNCTION static bool is_nan(Bits a) { return magnitude(a) > Largest; }

  /// An unsigned key in the numbers' order, with -0 below +0, and its inverse.
  CUSMITH_FUNCTION static Bits key(Bits a) { return Bits((a & sign) != 0 ? ~a : a | sign); }
  CUSMITH_FUNCTION static Bits from_key(Bits k) { return Bits((k & sign) != 0 ? k ^ sign : ~k); }

  // Among equals and among NaNs the stored value stays, so that a retry loop needn't write.
  CUSMITH_FUNCTION static Bits min(Bits a, Bits b) {
    return !is_nan(a) && (is_nan(b) || key(b) < key(a)) ? b : a;
  }
  CUSMITH_FUNCTION static Bits max(Bits a, Bits b) {
    return !is_nan(a) && (is_nan(b) || key(b) > key(a)) ? b : a;
  }
  CUSMITH_FUNCTION static Bits fmin(Bits a, Bits b) {
    return !is_nan(b) && (is_nan(a) || key(b) < key(a)) ? b : a;
  }
  CUSMITH_FUNCTION static Bits fmax(Bits a, Bits b) {
    return !is_nan(b) && (is_nan(a) || key(b) > key(a)) ? b : a;
  }

  template <class T>
  CUSMITH_FUNCTION static T negate(T b) {
    return same_bits<T>(Bits(to_word(b) ^ sign));
  }
};

#if !CUSMITH_SM
template <class Float, class Bits>
inline Bits host_sum(Bits a, Bits b) {
  return to_word(same_bits<Float>(a) + same_bits<Float>(b));
}

template <class Float, class Bits>
inline Bits host_product(Bits a, Bits b) {
  // Volatile, or the compiler may fuse the product into a later sum and skip its rounding.
  const volatile Float product = same_bits<Float>(a) * same_bits<Float>(b);
  return to_word<Float>(product);
}
#endif

struct f32 : ordered_float<u32, 0x7F800000> {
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
  CUSMITH_FUNCTION static u32 add(u32 a, u32 b) { return host_sum<float>(a, b); }
  CUSMITH_FUNCTION static u32 mul(u32 a, u32 b) { return host_product<float>(a, b); }
#endif
  CUSMITH_PTX_EXTREMES(u32, "f32", "r")

  /// From 2^-100 up, half an operand's last place exceeds every subnormal, and no sum with it is
  /// subnormal. So hardware that flushes subnormals adds it exactly.
  CUSMITH_FUNCTION static bool survives_flushing(u32 b) {
    return magnitude(b) >= (127 - 100) << 23;
  }
};

struct f64 : ordered_float<u64, 0x7FF0000000000000> {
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
  CUSMITH_FUNCTION static u64 add(u64 a, u64 b) { return host_sum<double>(a, b); }
  CUSMITH_FUNCTION static u64 mul(u64 a, u64 b) { return host_product<double>(a, b); }
#endif
};

/// A complex number as its real and imaginary `Part`; every product and sum is rounded.
template <class Part>
struct complex {
  using value = two<typename Part::bits>;

  CUSMITH_FUNCTION static value add(value a, value b) {
    return {Part::add(a.low, b.low), Part::add(a.high, b.high)};
  }
  CUSMITH_FUNCTION static value mul(value a, value b) {
    return {Part::add(Part::mul(a.low, b.low), Part::negate(Part::mul(a.high, b.high))),
            Part::add(Part::mul(a.low, b.high), Part::mul(a.high, b.low))};
  }
  template <class T>
  CUSMITH_FUNCTION static T negate(T b) {
    const auto parts = same_bits<value>(b);
    return same_bits<T>(value{Part::negate(parts.low), Part::negate(parts.high)});
  }
};

using c64 = complex<f32>;
using c128 = complex<f64>;

}  // namespace cusmith::detail
