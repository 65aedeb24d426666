// Rounds a long integer to the nearest float, ties to even.
#pragma once

#include "terms.cuh"

namespace cusmith::detail {

/// Rounding to odd cuts off, and sets the last bit if that lost any.
enum class rounding { to_nearest, to_odd };

/// Takes the limbs from the lowest up, and keeps only the three leading digits. Digits are signed,
/// so any stretch of them has the sign of its highest that isn't zero.
class rounder {
 public:
  /// `place` is that of the first limb's lowest bit.
  CUSMITH_FUNCTION explicit rounder(int place) : latest_{0, 0, 0, 0, place - 64} {}

  /// A limb's magnitude is at most 2^62.
  CUSMITH_FUNCTION void push(amount limb) {
    auto digit = static_cast<amount>(static_cast<u64>(limb) + static_cast<u64>(carry_));
    carry_ = carry_out(digit);
    latest_ = {static_cast<int>(digit), latest_.first, latest_.second,
               latest_.third != 0 ? latest_.third : latest_.rest, latest_.place + 32};
    if (digit != 0) leading_ = latest_;
  }

  /// The limbs make a multiple of the least subnormal. Zero is +0.
  template <class Float, rounding How = rounding::to_nearest>
  CUSMITH_FUNCTION typename Float::bits finish() {
    using format = term<Float>;
    while (carry_ != 0) push(0);
    if (leading_.first == 0) return 0;

    // The magnitude, rounded down, has 96 bits: `high` and the low half of `low`.
    const amount sign = leading_.first < 0 ? -1 : 1;
    const amount low = sign * leading_.third - (sign * leading_.rest < 0 ? 1 : 0);
    const u64 high = (static_cast<u64>(sign * leading_.first) << 32) +
                     static_cast<u64>(sign * leading_.second + (low >> 32));
    const int zeros = smaller(leading_zeros(high), 32);
    const u64 moved = u64{static_cast<u32>(low)} << zeros;
    const bool inexact = either(static_cast<u32>(moved) != 0, leading_.rest != 0);
    const u64 digits = high << zeros | moved >> 32 | (inexact ? 1 : 0);

    const int first_place = leading_.place - zeros;
    const int place = larger(first_place + 63 - leading_zeros(digits) - format::mantissa, 0);
    const u64 kept = digits >> (place - first_place);
    const u64 dropped = digits << (64 - (place - first_place));
    const bool goes_up = How == rounding::to_odd ? both(dropped != 0, (kept & 1) == 0)
                                                 : (dropped | (kept & 1)) > u64{1} << 63;
    // The first digit adds one to the exponent, and so does a carry out of the rounding.
    const u64 rounded = (static_cast<u64>(smaller(place, format::places)) << format::mantissa) +
                        kept + (goes_up ? 1 : 0);
    return static_cast<typename Float::bits>(smaller(rounded, format::infinity) |
                                             (sign < 0 ? Float::sign : 0));
  }

 private:
  struct digits_so_far {
    int first, second, third;
    /// The highest below those that isn't zero.
    int rest;
    /// That of `second`.
    int place;
  };

  digits_so_far latest_;
  digits_so_far leading_{};
  amount carry_ = 0;
};

/// `extra` plus the `count` limbs that `limb(i)` gives, of which the first has the place `base`.
/// `seen` is the `special` of their terms.
template <class Float, rounding How = rounding::to_nearest, class Limb>
CUSMITH_FUNCTION typename Float::bits round_sum(Limb limb, int count, int base, u32 seen,
                                                typename Float::bits extra = 0) {
  using format = term<Float>;
  seen |= format::special_of(extra);
  if (seen != 0) return format::from_special(seen);

  const format last(extra);
  const int position = last.digits != 0 ? last.place - base : 0;
  const auto added = last.at(position);
  const int from = position >> 5;
  rounder sum(base + 32 * smaller(from, 0));
  CUSMITH_NO_UNROLL
  for (int i = smaller(from, 0); i < larger(count, from + format::parts); ++i) {
    auto total = static_cast<u64>(i >= 0 && i < count ? limb(i) : 0);
    CUSMITH_UNROLL
    for (int k = 0; k < format::parts; ++k)
      total += static_cast<u64>(i == from + k ? added.each[k] : 0);
    sum.push(static_cast<amount>(total));
  }
  return sum.template finish<Float, How>();
}

/// The same in far fewer steps, for a few limbs of finite terms. False unless `sum`, which starts
/// as the extra term, lies within them.
template <class Float, int Count>
CUSMITH_FUNCTION bool round_short_sum(const int (&limbs)[Count], int base,
                                      typename Float::bits& sum) {
  using format = term<Float>;
  const format last(sum);
  const auto position = static_cast<u32>(last.digits != 0 ? last.place - base : 0);
  if (either(last.place == format::places, position / 32 + format::parts > Count)) return false;
  const auto added = last.at(static_cast<int>(position));
  rounder total(base);
  CUSMITH_UNROLL
  for (u32 i = 0; i < Count; ++i) {
    amount limb = limbs[i];
    CUSMITH_UNROLL
    for (u32 k = 0; k < format::parts; ++k) limb += i == position / 32 + k ? added.each[k] : 0;
    total.push(limb);
  }
  sum = total.template finish<Float>();
  return true;
}

}  // namespace cusmith::detail
