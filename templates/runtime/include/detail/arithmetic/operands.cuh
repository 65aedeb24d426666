// The types of the calls' parameters. They depend on the C++ type alone, never on the config.
#pragma once

#include "../platform/words.cuh"

namespace cusmith::detail {

template <class T>
inline constexpr bool is_floating = is_any_of<T, float, double, long double>;

template <class T>
inline constexpr bool is_integer =
    is_any_of<T, bool, char, signed char, unsigned char, short, unsigned short, int, unsigned int,
              long, unsigned long, long long, unsigned long long>;

#if CUSMITH_HAS_INT128
template <>
inline constexpr bool is_integer<__int128_t> = true;
template <>
inline constexpr bool is_integer<__uint128_t> = true;
#endif

template <class T>
inline constexpr bool is_pointer = false;
template <class T>
inline constexpr bool is_pointer<T*> = true;

/// An integer `T` that refuses to be made by truncating a float. `Role` tells its uses apart.
template <class T, class Role = void>
struct whole {
  CUSMITH_FUNCTION constexpr whole(T operand) : value(operand) {}
  template <class Float, enable_if<is_floating<Float>> = 0>
  CUSMITH_FUNCTION whole(Float an_integer_is_needed_here_not_a_float) = delete;
  CUSMITH_FUNCTION constexpr operator T() const { return value; }

  T value;
};

/// A value for a cell of type `T`.
template <class T>
using operand_of = conditional<is_integer<T>, whole<T>, T>;

/// The number of a bit. It has the widest type, so no conversion can cut a wrong one short.
using bit_index = whole<conditional<CUSMITH_HAS_INT128, u128, u64>, struct counts_bits>;

using element_count = whole<ptrdiff_t, struct counts_elements>;

/// What is added to a cell of type `T`, or subtracted from it.
template <class T>
using step_of = conditional<is_pointer<T>, element_count, operand_of<T>>;

}  // namespace cusmith::detail
