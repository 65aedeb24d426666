// Index types, warp constants and bit casts, for the host and the device.
#pragma once

#include "detail/platform/words.cuh"

namespace cusmith {

/// One dimension of a grid, in blocks.
using grid_dimension_t = unsigned int;

/// One dimension of a block, in threads.
using grid_block_dimension_t = unsigned int;

/// What one register holds.
using native_word_t = unsigned int;

/// A size type at least as wide as a register: narrower ones only cost conversions.
template <class Size>
using promoted_size_t = decltype(Size{} + native_word_t{});

/// One bit for each lane of a warp.
using lane_mask_t = unsigned int;

// Enumerators, since a kernel can't bind a reference to a constexpr variable of the host.
enum : native_word_t { warp_size = 32, log_warp_size = 5 };
enum : lane_mask_t { full_warp_mask = 0xFFFFFFFF, empty_warp_mask = 0 };

/// The bits that a `T` takes in a buffer: 4 for `i4`.
template <class T>
CUSMITH_FUNCTION constexpr detail::size_t size_in_bits() {
  return detail::bits_of<T>;
}

template <class T>
CUSMITH_FUNCTION constexpr detail::size_t size_in_bits(const T&) {
  return detail::bits_of<T>;
}

/// The `To` with the bits of `value`, which has the same size.
template <class To, class From>
CUSMITH_FUNCTION To reinterpret(From value) {
  static_assert(!detail::is_any_of<To, To&, To&&>, "reinterpret makes a value, not a reference");
  return detail::same_bits<To>(value);
}

/// The unsigned word with the bits of `value`: what a compare-and-swap works on.
template <class T>
CUSMITH_FUNCTION detail::word_of<T> as_word(T value) {
  return detail::to_word(value);
}

/// The address of `*cell` as that of its unsigned word, with the same qualifiers.
template <class T>
CUSMITH_FUNCTION auto* word_address(T* cell) {
  using plain = detail::word_of<T>;
  using constant = detail::conditional<detail::is_same<T, const T>, const plain, plain>;
  using qualified =
      detail::conditional<detail::is_same<T, volatile T>, volatile constant, constant>;
  return reinterpret_cast<qualified*>(cell);
}

}  // namespace cusmith
