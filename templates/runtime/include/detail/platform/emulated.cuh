// What each atomic instruction stores, for a compare-and-swap loop to do the same. `a` is the
// stored value.
#pragma once

#include "float_units.cuh"

namespace cusmith::detail {

/// `T` is the instruction's type; add, inc and dec are unsigned or floating.
template <class T, class Bits = word_of<T>>
struct emulated {
  using bits = Bits;

  CUSMITH_FUNCTION static bits sum(bits a, bits b) {
    if constexpr (is_any_of<T, float, double>) {
      return conditional<is_same<T, float>, f32_unit, f64_unit>::add(a, b);
    } else {
      return bits(a + b);
    }
  }
  CUSMITH_FUNCTION static bits least(bits a, bits b) { return T(b) < T(a) ? b : a; }
  CUSMITH_FUNCTION static bits greatest(bits a, bits b) { return T(b) > T(a) ? b : a; }
  CUSMITH_FUNCTION static bits bit_and(bits a, bits b) { return bits(a & b); }
  CUSMITH_FUNCTION static bits bit_or(bits a, bits b) { return bits(a | b); }
  CUSMITH_FUNCTION static bits bit_xor(bits a, bits b) { return bits(a ^ b); }
  CUSMITH_FUNCTION static bits next(bits a, bits limit) { return a >= limit ? 0 : a + 1; }
  CUSMITH_FUNCTION static bits previous(bits a, bits limit) {
    return a == 0 || a > limit ? limit : a - 1;
  }
};

}  // namespace cusmith::detail
