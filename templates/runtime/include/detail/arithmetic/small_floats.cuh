// Floats of 8 and 16 bits, and pairs of them.
#pragma once

#include "../platform/small_float_units.cuh"
#include "fields.cuh"
#include "floats.cuh"

namespace cusmith::detail {

/// Computes in f32 and rounds again. f32 has more than twice the precision, so the second rounding
/// gives what a single one would. Results past the finite range become `Overflow`.
template <class Bits, int Mantissa, Bits Largest, Bits Overflow>
struct small_float : ordered_float<Bits, Largest> {
  CUSMITH_FUNCTION static Bits add(Bits a, Bits b) { return narrow(f32::add(widen(a), widen(b))); }
  CUSMITH_FUNCTION static Bits mul(Bits a, Bits b) { return narrow(f32::mul(widen(a), widen(b))); }

  /// The bits of the f32 with this value.
  CUSMITH_FUNCTION static u32 widen(Bits a) {
    if constexpr (rebias == 0) {
      return u32{a} << dropped;
    } else {
      const u32 sign = static_cast<u32>(a & base::sign) << (32 - width);
      // A product, not a sum of exponents, so that subnormals come out right too.
      const u32 finite = f32::mul(u32{base::magnitude(a)} << dropped, (127 + rebias) << 23);
      const u32 size = has_infinity && base::magnitude(a) == Largest ? 0x7F800000 : finite;
      return choose(!base::is_nan(a), sign | size, 0x7FFFFFFF);
    }
  }

  /// Rounds an f32 to the nearest even.
  CUSMITH_FUNCTION static Bits narrow(u32 wide) {
    const u32 size = f32::magnitude(wide);
    // Adding this aligns a subnormal result's last place with that of f32, which rounds it.
    constexpr u32 aligner = (rebias + 1 + dropped) << 23;
    const u32 to_even = (1U << (dropped - 1)) - 1 + (size >> dropped & 1);
    const u32 rounded =
        choose(rebias != 0 && size < (rebias + 1) << 23, f32::add(size, aligner) - aligner,
               (size - (rebias << 23) + to_even) >> dropped);
    const auto number = Bits((wide >> 31 << (width - 1)) | smaller(rounded, Overflow));
    return f32::is_nan(wide) ? Bits(base::sign - 1) : number;
  }

 private:
  using base = ordered_float<Bits, Largest>;
  static constexpr int width = sizeof(Bits) * 8;
  static constexpr int dropped = 23 - Mantissa;
  static constexpr u32 rebias = 128 - (1U << (width - Mantissa - 2));
  static constexpr bool has_infinity = Largest % (1U << Mantissa) == 0;
};

struct f16 : with_extremes<small_float<u16, 10, 0x7C00, 0x7C00>, f16_unit> {
#if CUSMITH_SM
  CUSMITH_FUNCTION static u16 add(u16 a, u16 b) { return f16_unit::add(a, b); }
  CUSMITH_FUNCTION static u16 mul(u16 a, u16 b) { return f16_unit::mul(a, b); }
  CUSMITH_FUNCTION static u32 widen(u16 a) { return f16_unit::widen(a); }
  CUSMITH_FUNCTION static u16 narrow(u32 wide) { return f16_unit::narrow(wide); }
#endif
};

struct bf16 : with_extremes<small_float<u16, 7, 0x7F80, 0x7F80>, bf16_unit> {
#if CUSMITH_HAS_BF16_MATH
  CUSMITH_FUNCTION static u16 add(u16 a, u16 b) { return bf16_unit::add(a, b); }
  CUSMITH_FUNCTION static u16 mul(u16 a, u16 b) { return bf16_unit::mul(a, b); }
  CUSMITH_FUNCTION static u16 narrow(u32 wide) { return bf16_unit::narrow(wide); }
#endif
};

/// fp8 saturates to finite, as the toolkit's conversions do.
template <int Mantissa, u8 Largest, u8 LargestFinite>
struct fp8 : small_float<u8, Mantissa, Largest, LargestFinite> {
#if CUSMITH_HAS_FP8_CONVERSIONS
  CUSMITH_FUNCTION static u8 add(u8 a, u8 b) { return narrow(f32::add(widen(a), widen(b))); }
  CUSMITH_FUNCTION static u8 mul(u8 a, u8 b) { return narrow(f32::mul(widen(a), widen(b))); }
  CUSMITH_FUNCTION static u32 widen(u8 a) { return fp8_unit<Mantissa>::widen(a); }
  CUSMITH_FUNCTION static u8 narrow(u32 wide) { return fp8_unit<Mantissa>::narrow(wide); }
#endif
};

using f8e4m3 = fp8<3, 0x7E, 0x7E>;
using f8e5m2 = fp8<2, 0x7C, 0x7B>;

/// Two independent halves in one word.
template <class Half>
struct half_pair {
  CUSMITH_FUNCTION static u32 add(u32 a, u32 b) { return each_field<Half::add>(a, b); }
  CUSMITH_FUNCTION static u32 mul(u32 a, u32 b) { return each_field<Half::mul>(a, b); }
  CUSMITH_FUNCTION static u32(min)(u32 a, u32 b) { return each_field<Half::min>(a, b); }
  CUSMITH_FUNCTION static u32(max)(u32 a, u32 b) { return each_field<Half::max>(a, b); }
  CUSMITH_FUNCTION static u32 fmin(u32 a, u32 b) { return each_field<Half::fmin>(a, b); }
  CUSMITH_FUNCTION static u32 fmax(u32 a, u32 b) { return each_field<Half::fmax>(a, b); }
  CUSMITH_FUNCTION static u32 absmax(u32 a, u32 b) { return each_field<Half::absmax>(a, b); }

  CUSMITH_FUNCTION static u32 negate(u32 b) { return b ^ 0x80008000; }
};

using f16x2 = half_pair<f16>;
using bf16x2 = half_pair<bf16>;

}  // namespace cusmith::detail
