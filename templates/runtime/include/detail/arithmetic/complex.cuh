// What each operation stores in a complex cell. `a` is the stored value, `b` the operand.
#pragma once

#include "floats.cuh"

namespace cusmith::detail {

/// A complex number as its real and imaginary `Part`; every product and sum is rounded.
template <class Part>
struct complex {
  using value = two<typename Part::bits>;

  CUSMITH_FUNCTION static value add(value a, value b) {
    return {Part::add(a.low, b.low), Part::add(a.high, b.high)};
  }
  CUSMITH_FUNCTION static value mul(value a, value b) {
    return {Part::add(Part::mul(a.low, b.low), Part::negate(Part::mul(a.high, b.high))),
            Part::add(Part::mul(a.low, b.high), Part::mul(a.high, b.low))};
  }
  CUSMITH_FUNCTION static word_of<value> negate(word_of<value> b) {
    const auto parts = same_bits<value>(b);
    return to_word(value{Part::negate(parts.low), Part::negate(parts.high)});
  }
};

using c64 = complex<f32>;
using c128 = complex<f64>;

}  // namespace cusmith::detail
