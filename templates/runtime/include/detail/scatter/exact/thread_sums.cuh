// Two ways for one thread to sum floats: quickly between bounds, and slowly without loss.
#pragma once

#include "../../platform/directed_rounding.cuh"
#include "totals.cuh"

namespace cusmith::detail::scattering::exact {

/// Keeps a bound below and one above the sum, in f64. For ordinary terms they stay equal, and for
/// nearly all others they round to the same float. Terms of f64 have a rounded sum of their own,
/// and the bounds are on its error.
template <class Float>
class bounded_sum {
  using bits = typename Float::bits;
  using format = term<Float>;
  static constexpr bool is_f64 = sizeof(bits) == 8;

 public:
  CUSMITH_DEVICE void add(bits value) {
    u64 added;
    if constexpr (is_f64) {
      // Knuth's two-sum, which gives the error of a rounded sum exactly.
      const u64 sum = f64::add(rounded_, value);
      const u64 taken = subtract_nearest(sum, rounded_);
      added = f64::add(subtract_nearest(rounded_, subtract_nearest(sum, taken)),
                       subtract_nearest(value, taken));
      rounded_ = sum;
    } else if constexpr (sizeof(bits) == 4) {
      added = f32_to_f64(value);
    } else {
      added = f32_to_f64(Float::widen(value));
    }
    low_ = add_downward(low_, added);
    high_ = add_upward(high_, added);
  }

  /// False unless the bounds settle the result, and it is finite.
  CUSMITH_DEVICE bool round(bits& result) const {
    result = nearest(high_);
    return nearest(low_) == result && Float::magnitude(result) < format::infinity;
  }

  /// False, and nothing is added, unless the sum is known exactly.
  CUSMITH_DEVICE bool add_to(const totals<Float>& sums, u64 cell) const {
    if (f64::add(low_, 0) != high_ || f64::magnitude(high_) >= term<f64>::infinity) return false;
    if constexpr (is_f64) add_f64(rounded_, sums, cell);
    add_f64(high_, sums, cell);
    return true;
  }

 private:
  /// The sum with `rounded_` also turns -0 into +0.
  CUSMITH_DEVICE bits nearest(u64 bound) const {
    const u64 sum = f64::add(rounded_, bound);
    if constexpr (is_f64) {
      return sum;
    } else if constexpr (sizeof(bits) == 4) {
      return f64_to_nearest_f32(sum);
    } else {
      return Float::narrow(f64_to_odd_f32(sum));
    }
  }

  /// `number` is a multiple of the least subnormal of `Float`.
  CUSMITH_DEVICE static void add_f64(u64 number, const totals<Float>& sums, u64 cell) {
    const term<f64> wide(number);
    const int place = wide.digits != 0 ? wide.place - term<f64>::point + format::point : 0;
    const auto digits = [&](int) { return wide.digits >> larger(-place, 0); };
    sums.add(cell, digits, 1, larger(place, 0), touched);
  }

  u64 rounded_ = 0;
  u64 low_ = 0;
  u64 high_ = 0;
};

/// Limbs for all of a float's places, in local memory.
template <class Float>
class long_sum {
  using bits = typename Float::bits;
  using format = term<Float>;

 public:
  static constexpr int count = totals<Float>::limbs;

  /// The limbs start as zeros. As a member, they would draw the others into local memory too.
  CUSMITH_DEVICE explicit long_sum(amount (&limbs)[count]) : limbs_(limbs) {}

  CUSMITH_DEVICE void add(bits value) {
    const format next(value);
    if (next.place == format::places) {
      seen_ |= format::special_of(value);
      return;
    }
    const auto added = next.at(next.place);
    CUSMITH_UNROLL
    for (int k = 0; k < format::parts; ++k) limbs_[next.place / 32 + k] += added.each[k];
    if (++terms_ % terms_between_carries != 0) return;
    CUSMITH_NO_UNROLL
    for (int k = 0; k + 1 < count; ++k) limbs_[k + 1] += carry_out(limbs_[k]);
  }

  CUSMITH_DEVICE bits rounded_with(bits old) const {
    return round_sum<Float>([this](int k) { return limbs_[k]; }, count, 0, seen_, old);
  }

  CUSMITH_DEVICE void add_to(const totals<Float>& sums, u64 cell) const {
    sums.add(
        cell, [this](int k) { return limbs_[k]; }, count, 0, seen_ | touched);
  }

 private:
  /// An amount is below 2^55, and a limb must stay below 2^62.
  static constexpr u32 terms_between_carries = 64;

  amount (&limbs_)[count];
  u32 seen_ = 0;
  u32 terms_ = 0;
};

}  // namespace cusmith::detail::scattering::exact
