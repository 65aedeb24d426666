// A size that promises alignment.
#pragma once

#include "detail/platform/base.cuh"

namespace cusmith {

namespace detail {

/// Not constexpr, so a constant expression that gets here doesn't compile.
CUSMITH_FUNCTION void the_size_is_no_multiple_of_its_alignment() {
  CUSMITH_REQUIRE(false, "an aligned size is no multiple of its alignment");
}

}  // namespace detail

/// A number of bytes that is a multiple of `Alignment`, as are the addresses that it is used with.
template <detail::size_t Alignment>
struct aligned_size_t {
  static_assert(detail::is_power_of_two(Alignment), "an alignment must be a power of two");

  static constexpr detail::size_t align = Alignment;

  CUSMITH_FUNCTION explicit constexpr aligned_size_t(detail::size_t bytes) : value(bytes) {
    if (bytes % Alignment != 0) detail::the_size_is_no_multiple_of_its_alignment();
  }
  CUSMITH_FUNCTION constexpr operator detail::size_t() const { return value; }

  detail::size_t value;
};

}  // namespace cusmith
