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
  static constexpr bool has_rounded = is_same<Float, f64>;

 public:
  CUSMITH_DEVICE void add(typename Float::bits value) {
    const u64 added = has_rounded ? error_of_adding(value) : convert<f64, Float>(value);
    widen(added, added);
  }

  CUSMITH_DEVICE static bounded_sum merge(bounded_sum a, bounded_sum b) {
    if constexpr (has_rounded) a.add(b.rounded());
    a.widen(b.low(), b.high());
    return a;
  }

  /// False unless the bounds settle the result.
  template <class Result>
  CUSMITH_DEVICE bool round(typename Result::bits& result) const {
    // The sum with the rounded one also turns -0 into +0.
    const auto nearest = [this](u64 bound) {
      return f64_to_nearest<Result>(f64::add(rounded(), bound));
    };
    result = nearest(high());
    // Only terms of f64 can overflow the bounds on the way.
    if (has_rounded && Result::magnitude(result) >= Result::largest) return false;
    if (Result::is_nan(result)) return result = term<Result>::from_special(both_infinities), true;
    return same_bits<double>(low()) == same_bits<double>(high()) || nearest(low()) == result;
  }

  /// Whether the sum is finite, and known exactly.
  CUSMITH_DEVICE bool is_known() const {
    return f64::add(low(), 0) == high() && f64::magnitude(high()) < f64::largest;
  }

  /// For a sum that is known.
  CUSMITH_DEVICE void add_to(shared_sum<Float> total) const {
    if constexpr (has_rounded) total.add(rounded());
    total.add(high());
  }

 private:
  CUSMITH_DEVICE u64 low() const { return parts_[0]; }
  CUSMITH_DEVICE u64 high() const { return parts_[1]; }
  CUSMITH_DEVICE u64 rounded() const { return has_rounded ? parts_[parts - 1] : 0; }

  CUSMITH_DEVICE void widen(u64 below, u64 above) {
    parts_[0] = add_downward(low(), below);
    parts_[1] = add_upward(high(), above);
  }

  /// Adds to the rounded sum by Knuth's two-sum, which gives the error exactly.
  CUSMITH_DEVICE u64 error_of_adding(u64 value) {
    const u64 before = rounded();
    const u64 sum = parts_[parts - 1] = f64::add(before, value);
    const u64 taken = subtract_nearest(sum, before);
    return f64::add(subtract_nearest(before, subtract_nearest(sum, taken)),
                    subtract_nearest(value, taken));
  }

  static constexpr int parts = has_rounded ? 3 : 2;
  u64 parts_[parts] = {};
};

}  // namespace cusmith::detail::scattering
