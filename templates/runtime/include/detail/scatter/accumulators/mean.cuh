// The accumulator of op::mean: a sum, wider for narrow floats and for integers, over a count.
#pragma once

#include <math.h>

#include "widened.cuh"

namespace cusmith::detail::scattering {

/// The quotient if it is exact, and otherwise its neighbour with an odd last bit. Rounding that to
/// a narrower float gives what rounding the true quotient would.
CUSMITH_DEVICE u64 divide_to_odd(u64 dividend, double count) {
  const auto size = same_bits<double>(f64::magnitude(dividend));
  const double nearest = size / count;
  const double rest = fma(-nearest, count, size);
  const u64 truncated = to_word(nearest) - (rest < 0 ? 1 : 0);
  return (dividend & f64::sign) | truncated | (rest < 0 || rest > 0 ? 1 : 0);
}

/// `Sum` and `Count` are the reductions that add up terms, and ones of 32 bits.
template <class Sum, class Count, class Format>
struct mean : widened<Sum, Format> {
  using element = typename Format::bits;
  using total = typename Sum::bits;
  using counter = plain<Count>;
  using sum_format = typename Sum::arithmetic;

  static constexpr bool counts_terms = true;

  static constexpr accumulator_traits traits() {
    accumulator_traits made = widened<Sum, Format>::traits();
    made.counts_terms = true;
    // An integer sum has room for as many terms as its extra bits count.
    constexpr u32 extra_bits = 8 * (sizeof(total) - sizeof(element));
    if (!kind_of<Format>.is_float && extra_bits < 64)
      made.most_terms = (u64{1} << extra_bits % 64) - 1;
    return made;
  }

  CUSMITH_FUNCTION static element empty() { return 0; }

  CUSMITH_DEVICE static bool finish(total sum, u64 count, bool includes_old, element& value) {
    if (includes_old) sum = Sum::merge(sum, convert<sum_format, Format>(value));
    value = quotient(sum, count + (includes_old ? 1 : 0));
    return true;
  }

 private:
  CUSMITH_DEVICE static element quotient(total sum, u64 count) {
    if constexpr (kind_of<Format>.is_float) {
      const u64 dividend = convert<f64, sum_format>(sum);
      if constexpr (is_same<Format, f64>) {
        return to_word(same_bits<double>(dividend) / static_cast<double>(count));
      } else {
        return f64_to_nearest<Format>(divide_to_odd(dividend, static_cast<double>(count)));
      }
    } else {
      // The complement of a negative number is not negative, and its quotient's rounds down.
      const bool negative = sum_format::is_signed && sum >> (sum_format::width - 1) != 0;
      return static_cast<element>(negative ? ~(~sum / count) : sum / count);
    }
  }
};

}  // namespace cusmith::detail::scattering
