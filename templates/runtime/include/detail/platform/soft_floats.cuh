// IEEE 754 sums and products by integer arithmetic, rounded to the nearest even. The host uses
// these since its float unit follows a mode that any library may change, as -ffast-math does.
#pragma once

#include "numbers.cuh"

namespace cusmith::detail {

template <class Bits, int Mantissa>
class soft_float {
 public:
  CUSMITH_FUNCTION static Bits add(Bits a, Bits b) {
    const Bits large = size(a) < size(b) ? b : a;
    const Bits little = size(a) < size(b) ? a : b;
    if (size(large) > infinity || (size(large) == infinity && (a ^ b) == sign)) return nan;
    if ((a ^ b) == sign) return 0;
    if (size(large) == infinity || size(little) == 0) return large;

    // One place down, which leaves room for a carry.
    const number x = unpack(large);
    const number y = unpack(little);
    const u64 aligned = shift_down(y.digits, x.exponent - y.exponent + 1);
    const u64 digits = ((a ^ b) & sign) != 0 ? x.digits / 2 - aligned : x.digits / 2 + aligned;
    return (large & sign) | pack({digits, x.exponent + 1});
  }

  CUSMITH_FUNCTION static Bits mul(Bits a, Bits b) {
    const Bits most = larger(size(a), size(b));
    const Bits least = smaller(size(a), size(b));
    const Bits product_sign = (a ^ b) & sign;
    if (most > infinity || (most == infinity && least == 0)) return nan;
    if (most == infinity) return product_sign | infinity;
    if (least == 0) return product_sign;

    const number x = unpack(a);
    const number y = unpack(b);
    return product_sign |
           pack({upper_product(x.digits, y.digits), x.exponent + y.exponent - bias + 2});
  }

 private:
  static constexpr Bits sign = Bits{1} << (sizeof(Bits) * 8 - 1);
  static constexpr Bits nan = sign - 1;
  static constexpr Bits infinity = nan >> Mantissa << Mantissa;
  static constexpr int bias = static_cast<int>(infinity >> Mantissa) / 2;
  static constexpr int point = 62;
  static constexpr int spare = point - Mantissa;

  /// digits * 2^(exponent - bias - point). The last digit is set if any below it were lost.
  struct number {
    u64 digits;
    int exponent;
  };

  CUSMITH_FUNCTION static Bits size(Bits a) { return a & ~sign; }

  CUSMITH_FUNCTION static u64 shift_down(u64 digits, int places) {
    const u32 shift = smaller(static_cast<u32>(places), 63);
    const u64 kept = digits >> shift;
    return kept | (kept << shift != digits ? 1 : 0);
  }

  CUSMITH_FUNCTION static u64 upper_product(u64 a, u64 b) {
    const u64 low = u64{u32(a)} * u32(b);
    const u64 middle = (a >> 32) * u32(b) + (low >> 32);
    const u64 other_middle = u32(a) * (b >> 32) + u32(middle);
    const u64 high = (a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32);
    return high | (u32(low | other_middle) != 0 ? 1 : 0);
  }

  /// With its first digit at the point. It must not be zero.
  CUSMITH_FUNCTION static number normalized(number x) {
    for (; x.digits >> point == 0; --x.exponent) x.digits *= 2;
    return x;
  }

  CUSMITH_FUNCTION static number unpack(Bits a) {
    const int exponent = larger(static_cast<int>(size(a) >> Mantissa), 1);
    const u64 digits = size(a) - (static_cast<u64>(exponent - 1) << Mantissa);
    return normalized({digits << spare, exponent});
  }

  CUSMITH_FUNCTION static Bits pack(number unrounded) {
    number x = normalized(unrounded);
    if (x.exponent > 2 * bias) return infinity;
    if (x.exponent < 1) x = {shift_down(x.digits, 1 - x.exponent), 1};
    const u64 to_even = (u64{1} << (spare - 1)) - 1 + (x.digits >> spare & 1);
    // The first digit adds one to the exponent, and so does a carry out of the rounding.
    return static_cast<Bits>((static_cast<u64>(x.exponent - 1) << Mantissa) +
                             ((x.digits + to_even) >> spare));
  }
};

}  // namespace cusmith::detail
