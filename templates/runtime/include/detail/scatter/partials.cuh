// Partial results: what some of an element's updates come to, in a register or in shared memory.
#pragma once

#include "../reducer/partials.cuh"
#include "../reducer/range.cuh"
#include "reading.cuh"
#include "variant.cuh"

namespace cusmith::detail::scattering {

using on_device = reducing<device_t>;

template <class Reduction, class Keeper>
struct partials {
  using rule = Reduction;
  using keeper = Keeper;
  /// These partials, without any conversion of the input.
  using base = partials;
  /// The words of the table, and those of the input.
  using element = typename Reduction::bits;
  using operand = element;
  /// Shared memory has no atomics under 32 bits.
  using partial = word<larger(sizeof(element), 4)>;

  static constexpr bool has_instruction = !is_any_of<Keeper, by_exchange, by_reducer>;
  /// At the top of its word, a narrow integer wraps and compares as the word does.
  static constexpr u32 shift = has_instruction ? 8 * (sizeof(partial) - sizeof(element)) : 0;

  /// The result of no updates. Where the identity would alter some values, it is a signalling NaN
  /// both as an f32 and as an f64, which no operation gives.
  CUSMITH_FUNCTION static partial vacant() {
    if constexpr (rule::neutral) {
      return partial{rule::identity()} << shift;
    } else {
      return static_cast<partial>(0xFFF00000FF800001);
    }
  }

  CUSMITH_DEVICE static partial lift(operand bits) {
    const partial lifted = partial{bits} << shift;
    return !rule::neutral && lifted == vacant() ? lifted ^ 2 : lifted;
  }

  CUSMITH_FUNCTION static operand lower(partial value) {
    return static_cast<operand>(value >> shift);
  }

  CUSMITH_FUNCTION static partial merge(partial a, partial b) {
    if (!rule::neutral && a == vacant()) return b;
    if (!rule::neutral && b == vacant()) return a;
    return partial{rule::merge(lower(a), lower(b))} << shift;
  }

  /// A reducer's min and max of narrow elements may rewrite the NaN of a neighbour in its range.
  static constexpr bool disturbs_neighbours =
      rule::has_words && rule::settles && is_float_format<typename rule::arithmetic>;

  /// Updates `table[index]`, where the caller may disturb all `size` elements for a while. It suits
  /// lanes that have different indices.
  CUSMITH_DEVICE static void send(element* table, size_t size, size_t index, partial value) {
    if constexpr (disturbs_neighbours) {
      rule::update(table + index, lower(value), on_device{});
    } else {
      range<rule, on_device>{table, size}.update_alone(index, lower(value));
    }
  }
};

template <class P, int N>
CUSMITH_DEVICE batch<typename P::partial, N> lifted(const batch<typename P::operand, N>& read) {
  batch<typename P::partial, N> made;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    made.keys[j] = read.keys[j];
    made.values[j] = P::lift(read.values[j]);
  }
  return made;
}

}  // namespace cusmith::detail::scattering
