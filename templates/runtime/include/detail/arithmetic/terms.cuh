// Floats as integers, which add exactly. Bit 0 stands for the type's least subnormal, and a long
// integer is a row of signed limbs that lie 32 bits apart.
#pragma once

#include "../platform/leading_zeros.cuh"
#include "floats.cuh"

namespace cusmith::detail {

using amount = long long;

/// What is no number is kept beside a sum, as a set of these. A NaN counts as both.
enum special : u32 { plus_infinity = 1, minus_infinity = 2, both_infinities = 3 };

CUSMITH_FUNCTION amount shifted_up(amount value, int places) {
  return static_cast<amount>(static_cast<u64>(value) << places);
}

/// Leaves the low 32 bits of `value` in it, as a signed digit, and gives what the next limb gets.
CUSMITH_FUNCTION amount carry_out(amount& value) {
  const amount digit = static_cast<int>(value);
  const amount carry = (value >> 32) + (digit < 0 ? 1 : 0);
  value = digit;
  return carry;
}

/// What a term adds to `N` adjacent limbs. Each is below 2^55, so that of 256 terms fits.
template <int N>
struct amounts {
  CUSMITH_FUNCTION static amounts add(amounts a, amounts b) {
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) a.each[k] += b.each[k];
    return a;
  }

  amount each[N];
};

/// A finite float is `digits * 2^place`.
template <class Float>
struct term {
  using bits = typename Float::bits;
  using wide = word<larger(sizeof(bits), 4)>;

  static constexpr bits infinity = Float::largest;
  static constexpr int mantissa = sizeof(bits) == 8    ? 52
                                  : sizeof(bits) == 4  ? 23
                                  : infinity == 0x7C00 ? 10
                                                       : 7;
  static constexpr int precision = mantissa + 1;
  /// A finite float's place is below this, and that of any other is this.
  static constexpr int places = static_cast<int>(infinity >> mantissa) - 1;
  /// The bit that stands for 1.
  static constexpr int point = places / 2 - 1 + mantissa;
  static constexpr int parts = precision > 24 ? 2 : 1;

  CUSMITH_FUNCTION explicit term(bits number) {
    const wide magnitude = Float::magnitude(number);
    place = larger(static_cast<int>(magnitude >> mantissa), 1) - 1;
    const auto size =
        static_cast<decltype(digits)>(magnitude - (static_cast<wide>(place) << mantissa));
    digits = (number & Float::sign) != 0 ? -size : size;
  }

  /// The `special` of a float, or 0.
  CUSMITH_FUNCTION static u32 special_of(bits number) {
    if (Float::magnitude(number) < infinity) return 0;
    return Float::is_nan(number) ? both_infinities
           : number == infinity  ? plus_infinity
                                 : minus_infinity;
  }

  CUSMITH_FUNCTION static bits from_special(u32 seen) {
    return bits(seen == both_infinities ? Float::sign - 1
                : seen == plus_infinity ? infinity
                                        : infinity | Float::sign);
  }

  /// The digits, moved to bit `position`, as amounts for the limbs from `position / 32` on.
  CUSMITH_FUNCTION amounts<parts> at(int position) const {
    const int shift = position & 31;
    if constexpr (parts == 1) {
      return {{shifted_up(digits, shift)}};
    } else {
      return {{static_cast<u32>(shifted_up(digits, shift)), digits >> (32 - shift)}};
    }
  }

  conditional<parts == 1, int, amount> digits;
  int place;
};

/// The f64 that equals an f32, whatever the float unit's mode.
CUSMITH_FUNCTION u64 widen_to_f64(u32 number) {
  const u64 sign = u64{number & f32::sign} << 32;
  if (const u32 seen = term<f32>::special_of(number)) return term<f64>::from_special(seen);
  const term<f32> size(f32::magnitude(number));
  if (size.digits == 0) return sign;
  const int shift = larger(leading_zeros(static_cast<u64>(size.digits)) - 11, 0);
  const int place = size.place - shift + term<f64>::point - term<f32>::point;
  return sign | ((static_cast<u64>(place) << 52) + (static_cast<u64>(size.digits) << shift));
}

}  // namespace cusmith::detail
