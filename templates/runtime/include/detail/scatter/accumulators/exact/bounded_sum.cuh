// A thread's quick way to an exact sum: interval arithmetic in f64.
#pragma once

#include "../../sources/conversions.cuh"
#include "superaccumulator.cuh"

namespace cusmith::detail::scattering {

/// Keeps a bound below and one above the sum. For ordinary terms they stay equal, and for nearly
/// all others they round to the same float. Terms of f64 have a rounded sum of their own, and the
/// bounds are on its error.
template <class Float>
class bounded_sum {
  using bits = typename Float::bits;

 public:
  CUSMITH_DEVICE void add(bits value) {
    u64 added = convert<f64, Float>(value);
    if constexpr (is_same<Float, f64>) {
      // Knuth's two-sum, which gives the error of a rounded sum exactly.
      const u64 sum = f64::add(rounded_, value);
      const u64 taken = subtract_nearest(sum, rounded_);
      added = f64::add(subtract_nearest(rounded_, subtract_nearest(sum, taken)),
                       subtract_nearest(value, taken));
      rounded_ = sum;
    }
    low_ = add_downward(low_, added);
    high_ = add_upward(high_, added);
  }

  /// False unless the bounds settle the result, and it is finite.
  CUSMITH_DEVICE bool round(bits& result) const {
    result = nearest(high_);
    if (Float::magnitude(result) >= Float::largest) return false;
    return same_bits<double>(low_) == same_bits<double>(high_) || nearest(low_) == result;
  }

  /// False, and nothing is added, unless the sum is known exactly.
  CUSMITH_DEVICE bool add_to(shared_sum<Float> total) const {
    if (f64::add(low_, 0) != high_ || f64::magnitude(high_) >= f64::largest) return false;
    if constexpr (is_same<Float, f64>) total.add(rounded_);
    total.add(high_);
    return true;
  }

 private:
  /// The sum with `rounded_` also turns -0 into +0.
  CUSMITH_DEVICE bits nearest(u64 bound) const {
    return f64_to_nearest<Float>(f64::add(rounded_, bound));
  }

  u64 rounded_ = 0;
  u64 low_ = 0;
  u64 high_ = 0;
};

}  // namespace cusmith::detail::scattering
