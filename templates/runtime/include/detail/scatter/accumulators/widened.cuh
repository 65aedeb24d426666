// The accumulator of sums and products of floats under 32 bits: they are kept in f32, and rounded
// once. Others that keep a wider total derive from it, and finish in their own way.
#pragma once

#include "../sources/conversions.cuh"
#include "plain.cuh"

namespace cusmith::detail::scattering {

/// `Reduction` merges the totals; the table has the format `Format`.
template <class Reduction, class Format>
struct widened {
  /// The accumulator of a scatter into a table of totals.
  using wide = plain<Reduction>;
  using element = typename Format::bits;
  using format = Format;
  using term_format = typename wide::term_format;
  using total = typename wide::total;

  static constexpr sharing shares = sharing::dense_totals;
  static constexpr bool counts_terms = false;
  /// A thread's totals take up to 32 bytes of registers.
  static constexpr u32 packet_length = smaller(16 / sizeof(element), 32 / sizeof(total));

  static constexpr accumulator_traits traits() {
    accumulator_traits made = wide::traits();
    made.shares = shares;
    made.element_bytes = sizeof(element);
    made.packet_length = packet_length;
    made.total_word_bytes = sizeof(total);
    made.total_planes = 1;
    return made;
  }

  CUSMITH_FUNCTION static element empty() { return Format::narrow(wide::empty()); }

  CUSMITH_FUNCTION static total no_total() { return wide::vacant(); }
  CUSMITH_DEVICE static void add(total& sum, total term) { wide::add(sum, term); }
  CUSMITH_DEVICE static total merge(total a, total b) { return wide::merge(a, b); }

  CUSMITH_DEVICE static bool finish(total sum, u64, bool, element& value) {
    if (sum != no_total()) value = Format::narrow(wide::merge(Format::widen(value), sum));
    return true;
  }

  CUSMITH_DEVICE static total load_total(const totals_table& totals, u32 cell) {
    return *totals.word<total>(cell);
  }
  CUSMITH_DEVICE static bool is_untouched(total sum) { return sum == no_total(); }
};

}  // namespace cusmith::detail::scattering
