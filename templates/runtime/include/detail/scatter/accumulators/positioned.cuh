// The accumulator of scatter_arg for a thread that walks through a row: a minimum or a maximum, and
// the first update that has it.
#pragma once

#include "plain.cuh"

namespace cusmith::detail::scattering {

template <class Format>
CUSMITH_DEVICE bool same_value(typename Format::bits a, typename Format::bits b) {
  return a == b || (Format::is_nan(a) && Format::is_nan(b));
}

template <class Reduction>
struct positioned {
  using element = typename Reduction::bits;
  using format = typename Reduction::arithmetic;
  using term_format = format;

  struct total {
    element best;
    u32 position;
  };

  static constexpr sharing shares = sharing::in_place;
  static constexpr u32 packet_length = smaller(plain<Reduction>::packet_length, 4);

  static constexpr accumulator_traits traits() {
    accumulator_traits made = plain<Reduction>::traits();
    made.packet_length = packet_length;
    made.total_bytes = sizeof(total);
    return made;
  }

  CUSMITH_FUNCTION static element empty() { return Reduction::identity(); }
  CUSMITH_DEVICE static total no_total() { return {empty(), no_key}; }

  CUSMITH_DEVICE static total merge(total a, total b) {
    const element best = Reduction::merge(a.best, b.best);
    return {best, smaller(position_of(a, best), position_of(b, best))};
  }

  CUSMITH_DEVICE static void add(total& sum, element term, u32 update) {
    sum = merge(sum, {term, update});
  }

  CUSMITH_DEVICE static bool finish(total sum, u64, bool, element& value) {
    value = Reduction::merge(value, sum.best);
    return true;
  }

  /// All ones, unless an update has the element's final `value`.
  CUSMITH_DEVICE static u64 position(total sum, element value) {
    return position_of(sum, value) != no_key ? sum.position : ~u64{0};
  }

 private:
  CUSMITH_DEVICE static u32 position_of(total sum, element value) {
    return same_value<format>(sum.best, value) ? sum.position : no_key;
  }
};

template <class Reduction>
inline constexpr bool finds_positions<positioned<Reduction>> = true;

}  // namespace cusmith::detail::scattering
