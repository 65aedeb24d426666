// What each operation stores in an integer or bool cell. `a` is the stored value, `b` the operand.
#pragma once

#include "../platform/words.cuh"

namespace cusmith::detail {

CUSMITH_FUNCTION u128 join(u64 low, u64 high) { return same_bits<u128>(two<u64>{low, high}); }

template <class T>
struct integer {
  using bits = word_of<T>;
  /// Unsigned and never promoted to int, so that arithmetic wraps.
  using wrapping = conditional<(sizeof(T) < 4), u32, bits>;

  static constexpr u32 width = sizeof(T) * 8;
  static constexpr T ones = static_cast<T>(~wrapping{0});
  static constexpr bool is_signed = ones < T{1};
  static constexpr T lowest = static_cast<T>(wrapping{is_signed} << (width - 1));
  static constexpr T highest = static_cast<T>(~lowest);

  CUSMITH_FUNCTION static T add(T a, T b) { return T(wrapping(a) + wrapping(b)); }
  CUSMITH_FUNCTION static T mul(T a, T b) { return T(wrapping(a) * wrapping(b)); }
  CUSMITH_FUNCTION static T(min)(T a, T b) { return b < a ? b : a; }
  CUSMITH_FUNCTION static T(max)(T a, T b) { return b > a ? b : a; }
  CUSMITH_FUNCTION static T bit_and(T a, T b) { return T(a & b); }
  CUSMITH_FUNCTION static T bit_or(T a, T b) { return T(a | b); }
  CUSMITH_FUNCTION static T bit_xor(T a, T b) { return T(a ^ b); }
  CUSMITH_FUNCTION static T logical_and(T a, T b) { return T(a != 0 && b != 0); }
  CUSMITH_FUNCTION static T logical_or(T a, T b) { return T(a != 0 || b != 0); }
  CUSMITH_FUNCTION static T logical_xor(T a, T b) { return T((a != 0) != (b != 0)); }
  CUSMITH_FUNCTION static T inc(T a, T limit) { return a >= limit ? T{0} : add(a, 1); }
  CUSMITH_FUNCTION static T dec(T a, T limit) { return a == 0 || a > limit ? limit : add(a, ones); }

  /// A sum that wrapped has moved against its operand's sign.
  CUSMITH_FUNCTION static T add_sat(T a, T b) {
    const T sum = add(a, b);
    if (b > 0) return sum < a ? highest : sum;
    return sum > a ? lowest : sum;
  }

  // `sub` is done as `add`, `set_bit` as `or`, and so on. These make the operands for that.

  CUSMITH_FUNCTION static bits negate(bits b) { return bits(0 - wrapping{b}); }
  CUSMITH_FUNCTION static bits one() { return 1; }
  CUSMITH_FUNCTION static bits all_ones() { return bits(ones); }
  CUSMITH_FUNCTION static bits all_but_bit(u32 index) { return bits(~bit(index)); }
  /// `index` is below `width`.
  CUSMITH_FUNCTION static bits bit(u32 index) {
    if constexpr (width == 128) {
      // nvcc 13.0 turns the complement of a 128-bit shift into a rotation, and gets that wrong.
      const u64 half = u64{1} << index % 64;
      return index < 64 ? join(half, 0) : join(0, half);
    } else {
      return bits(wrapping{1} << index);
    }
  }

  /// An unsigned key in the values' order, and its inverse.
  CUSMITH_FUNCTION static bits key(bits value) { return bits(value ^ bits(lowest)); }
  CUSMITH_FUNCTION static bits from_key(bits value) { return key(value); }
  CUSMITH_FUNCTION static bool is_nan(bits) { return false; }
};

}  // namespace cusmith::detail
