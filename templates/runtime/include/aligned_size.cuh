// A size that promises alignment.
#pragma once

#include "detail/arithmetic/operands.cuh"

namespace cusmith {

namespace detail {

/// Not constexpr, so a constant expression that gets here doesn't compile. At run time such a size
/// is harmless: our copies move its last bytes one by one.
CUSMITH_FUNCTION void the_size_is_no_multiple_of_its_alignment() {}

}  // namespace detail

/// A number of bytes, for a copy whose two addresses are multiples of `Alignment`.
template <detail::size_t Alignment>
struct aligned_size_t {
  static_assert(detail::is_power_of_two(Alignment), "an alignment must be a power of two");

  static constexpr detail::size_t align = Alignment;

  CUSMITH_FUNCTION explicit constexpr aligned_size_t(detail::size_t bytes) : value(bytes) {
    if (bytes % Alignment != 0) detail::the_size_is_no_multiple_of_its_alignment();
  }
  template <class Float, detail::enable_if<detail::is_floating<Float>> = 0>
  explicit aligned_size_t(Float a_size_is_no_float) = delete;

  CUSMITH_FUNCTION constexpr operator detail::size_t() const { return value; }

  detail::size_t value;
};

}  // namespace cusmith
