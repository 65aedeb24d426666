// exact_sum: a sum of floats that is rounded once, so it has the same bits in any order.
#pragma once

#include "../../detail/arithmetic/integers.cuh"
#include "../../detail/reducer/merge_lanes.cuh"
#include "../../detail/reducer/reduction.cuh"

namespace cusmith {

template <class T>
struct exact_sum {
  static_assert(detail::never<T>, "add `exact_sum` for f32 to `reducers`");
};

namespace detail {

/// A fixed-point number in units of 2^-149, in signed limbs that lie 9 bits apart. A float's 24
/// bits, shifted by at most 8, go to one limb by one integer add; the other 31 bits absorb carries.
template <class Add, class Or>
class exact_float_sum {
 public:
  /// How many updates a cell is sure to hold.
  static constexpr u64 capacity = u64{1} << 31;

  CUSMITH_FUNCTION void update(float value) {
    const u32 bits = to_word(value);
    const bool negative = (bits & f32::sign) != 0;
    const u32 exponent = f32::magnitude(bits) >> 23;
    if (exponent == 0xFF) {
      const u32 seen = f32::is_nan(bits) ? both_infinities : negative ? minus_infinity : infinity;
      modify_word<Or, reducing<device_t>>(open_cell<reducing<device_t>>(&specials_), seen);
    } else if (f32::magnitude(bits) != 0) {
      const u32 place = larger(exponent, 1) - 1;
      const u64 size = u64{f32::magnitude(bits) - (place << 23)} << place % limb_bits;
      u64 term = negative ? 0 - size : size;
      u64* const limb = open_cell<reducing<device_t>>(limbs_ + place / limb_bits);
      if (merge_lanes<integer<u64>::add>(active_lanes(), limb, term))
        modify_word<Add, reducing<device_t>>(limb, term);
    }
  }

  /// The sum, rounded to nearest even; a zero is +0. A NaN, or infinities of both signs, give NaN.
  CUSMITH_FUNCTION float value() const {
    if (specials_ == both_infinities) return same_bits<float>(0x7FFFFFFFU);
    if (specials_ != 0) return same_bits<float>(specials_ == infinity ? 0x7F800000U : 0xFF800000U);
    u32 digits[digit_count];
    const bool negative = carry_into(digits, 1);
    if (negative) carry_into(digits, -1);
    return same_bits<float>((negative ? f32::sign : 0) | rounded(digits));
  }

 private:
  static constexpr u32 infinity = 1, minus_infinity = 2, both_infinities = 3;
  static constexpr int limb_bits = 9;
  static constexpr int limb_count = 29;
  static constexpr int digit_count = limb_count + 7;

  /// Writes `sign` times the sum in digits of 9 bits; true if that is negative.
  CUSMITH_FUNCTION bool carry_into(u32* digits, long long sign) const {
    long long carry = 0;
    for (int i = 0; i < digit_count; ++i) {
      if (i < limb_count) carry += sign * static_cast<long long>(limbs_[i]);
      digits[i] = static_cast<u32>(carry) % (1U << limb_bits);
      carry >>= limb_bits;
    }
    return carry < 0;
  }

  CUSMITH_FUNCTION static u32 rounded(const u32* digits) {
    // The leading digits, as `leading` * 2^place; what lies below matters only in a tie.
    int next = digit_count;
    u64 leading = 0;
    while (next > 0 && leading >> 32 == 0) leading = leading << limb_bits | digits[--next];
    const u32 place = next * limb_bits;
    while (next > 0) leading |= digits[--next] != 0 ? 1 : 0;

    u32 excess = 0;
    while (leading >> excess >= 1U << 24) ++excess;
    if (excess == 0) return static_cast<u32>(leading);
    leading += (u64{1} << (excess - 1)) - 1 + (leading >> excess & 1);
    return static_cast<u32>(smaller((u64{place + excess} << 23) + (leading >> excess), 0x7F800000));
  }

  u64 limbs_[limb_count];
  u32 specials_;
};

}  // namespace detail
}  // namespace cusmith
