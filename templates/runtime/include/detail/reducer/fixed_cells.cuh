// The words of a fixed_sum. The first has a count of units above two bits for what is no number;
// adding multiples of four never alters those. A second word counts how often the first wrapped.
#pragma once

#include "../platform/instructions/add_u64.cuh"
#include "../platform/instructions/or_b64.cuh"
#include "sums.cuh"

namespace cusmith::detail {

/// A term has fewer units than 2 to this power, so that a warp's terms add up without wrapping.
inline constexpr int fixed_term_bits = 56;

/// The place of the unit 2^exponent. One below the least subnormal would gain nothing.
template <class Float>
CUSMITH_FUNCTION int unit_place(int exponent) {
  return larger(exponent + term<Float>::point, 0);
}

template <class Float, int Words>
CUSMITH_FUNCTION typename Float::bits fixed_value(const u64 (&words)[Words], int exponent) {
  const auto units = static_cast<amount>(words[0]) >> 2;
  const auto wraps = static_cast<amount>(Words == 2 ? words[Words - 1] : 0);
  const auto limb = [=](int i) { return i == 0 ? units : i == 1 ? (wraps & 3) << 30 : wraps >> 2; };
  return round_sum<Float>(limb, 3, unit_place<Float>(exponent), words[0] & both_infinities);
}

/// A range of sums.cuh, with a slot for each cell.
template <class T, int Words, class Access>
struct fixed_range {
  using value_type = T;
  using format = term<arithmetic_of<T>>;
  static constexpr int parts = 1;

  CUSMITH_FUNCTION size_t size() const { return count; }
  CUSMITH_FUNCTION size_t slots() const { return count; }
  CUSMITH_FUNCTION u64* address(size_t slot) const {
    return open_cell<Access>(words + slot * Words);
  }

  CUSMITH_FUNCTION bool split(size_t index, word_of<T> bits, size_t& slot,
                              amounts<1>& added) const {
    const format value(bits);
    const int up = value.place - unit_place<arithmetic_of<T>>(exponent);
    if (either(value.place == format::places, up > fixed_term_bits - format::precision)) {
      const u32 seen = format::special_of(bits);
      mark(index, seen != 0 ? seen : value.digits < 0 ? minus_infinity : plus_infinity);
      return false;
    }
    // To the nearest unit, ties to even.
    const int down = smaller(larger(-up, 0), format::precision + 1);
    using integer = decltype(value.digits);
    const integer nudge = ((integer{1} << down) - 1 + (value.digits >> down & 1)) >> 1;
    slot = index;
    added.each[0] = shifted_up((value.digits + nudge) >> down, larger(up, 0));
    return added.each[0] != 0;
  }

  CUSMITH_FUNCTION void add(size_t slot, amounts<1> added) const {
    const amount step = shifted_up(added.each[0], 2);
    const auto old = static_cast<amount>(
        native<add_u64>(address(slot), static_cast<u64>(step), with_result<Access>{}));
    // In quarters, neither sum can overflow.
    const amount quarters = (old >> 2) + (step >> 2);
    const amount wraps = wraps_in(quarters) + wraps_in(added.each[0]);
    if (wraps != 0) wrap(slot, wraps);
  }

  CUSMITH_FUNCTION void add_carry(size_t slot, amount carry) const { wrap(slot, 4 * carry); }

  u64* words;
  size_t count;
  int exponent;

 private:
  /// How many times 2^62 a number of units loses by being cut to 62 bits.
  CUSMITH_FUNCTION static amount wraps_in(amount units) { return ((units >> 61) + 1) >> 1; }

  CUSMITH_FUNCTION void mark(size_t slot, u32 seen) const {
    native<or_b64>(address(slot), seen, Access{});
  }

  CUSMITH_FUNCTION void wrap(size_t slot, amount wraps) const {
    if constexpr (Words == 2) {
      native<add_u64>(address(slot) + 1, static_cast<u64>(wraps), Access{});
    } else {
      mark(slot, wraps < 0 ? minus_infinity : plus_infinity);
    }
  }
};

}  // namespace cusmith::detail
