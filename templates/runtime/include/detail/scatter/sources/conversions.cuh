// Turns a number of one format into another, on bits. A format is an arithmetic: `f32`,
// `integer<short>` and so on.
#pragma once

#include "../../arithmetic/integers.cuh"
#include "../../arithmetic/terms.cuh"
#include "../../platform/directed_rounding.cuh"
#include "../../reducer/operands.cuh"

namespace cusmith::detail::scattering {

/// What decides whether one format holds all the values of another.
struct number_kind {
  bool is_number = false;
  bool is_float = false;
  bool is_signed = false;
  /// The bits of an integer's magnitude, or of a float's significand.
  u32 digits = 0;
  size_t bytes = 0;

  constexpr bool holds(number_kind other) const {
    if (!is_number || !other.is_number) return false;
    if (other.is_float) return is_float && bytes > other.bytes;
    return (is_signed || !other.is_signed) && digits >= other.digits;
  }
};

template <class Format, class = int>
inline constexpr number_kind kind_of{};

template <class T>
inline constexpr number_kind kind_of<integer<T>>{
    true, false, integer<T>::is_signed, integer<T>::width - integer<T>::is_signed, sizeof(T)};

template <>
inline constexpr number_kind kind_of<bool>{true, false, false, 1, 1};

/// The largest finite float has a full significand, except in f8e4m3, which has no infinity.
template <class Float>
inline constexpr number_kind kind_of<Float, enable_if<(Float::sign != 0)>>{
    true, true, true,
    sizeof(Float::sign) > 1  ? u32{term<Float>::precision}
    : Float::largest == 0x7C ? 3U
                             : 4U,
    sizeof(Float::sign)};

/// The format of a C++ number, whether or not the config has its type; otherwise void.
template <class T, class = int>
struct number_format {
  using type =
      conditional<is_narrow_float<T>, typename narrow_float<T>::arithmetic, arithmetic_of<T>>;
};
template <class T>
struct number_format<T, enable_if<is_integer<T>>> {
  using type = conditional<is_same<T, bool>, integer<u8>, integer<T>>;
};
template <>
struct number_format<float> {
  using type = f32;
};
template <>
struct number_format<double> {
  using type = f64;
};

template <class T>
using format_of = typename number_format<T>::type;

template <class T>
inline constexpr number_kind kind_of_type =
    kind_of<conditional<is_same<T, bool>, bool, format_of<T>>>;

/// A config's pointers have the arithmetic of integers, but as a scatter's values one is an array.
template <class T>
inline constexpr number_kind kind_of_type<T*>{};

template <class Format>
struct tagged {};

template <class T>
CUSMITH_FUNCTION T integer_value(tagged<integer<T>>, word_of<T> bits) {
  return static_cast<T>(bits);
}

/// Exact where `To` holds the value; otherwise it rounds or wraps, as an assignment does. A `To`
/// that is neither an integer, f32 nor f64 is made by its `narrow`, from an f32.
template <class To, class From, class Bits>
CUSMITH_FUNCTION auto convert(Bits bits) {
  if constexpr (is_same<To, From>) {
    return bits;
  } else if constexpr (kind_of<To>.is_number && !kind_of<To>.is_float) {
    static_assert(!kind_of<From>.is_float, "a table of integers takes no floats: cast them first");
    return static_cast<typename To::bits>(integer_value(tagged<From>{}, bits));
  } else if constexpr (!is_any_of<To, f32, f64>) {
    return To::narrow(convert<f32, From>(bits));
  } else if constexpr (!kind_of<From>.is_float) {
    using real = conditional<is_same<To, f32>, float, double>;
    return to_word(static_cast<real>(integer_value(tagged<From>{}, bits)));
  } else if constexpr (is_same<From, f64>) {
    return to_word(static_cast<float>(same_bits<double>(bits)));
  } else if constexpr (is_same<To, f32>) {
    return From::widen(bits);
  } else {
#if CUSMITH_SM
    return f32_to_f64(convert<f32, From>(bits));
#else
    return widen_to_f64(convert<f32, From>(bits));
#endif
  }
}

/// The nearest `Float` to an f64, by one rounding.
template <class Float>
CUSMITH_DEVICE typename Float::bits f64_to_nearest(u64 wide) {
  if constexpr (is_same<Float, f64>) {
    return wide;
  } else if constexpr (is_same<Float, f32>) {
    return f64_to_nearest_f32(wide);
  } else {
    return Float::narrow(f64_to_odd_f32(wide));
  }
}

/// `T value = given`, without the toolkit's conversions, which PyTorch turns off.
CUSMITH_CALLS_EITHER_SIDE
template <class T, class Given>
CUSMITH_FUNCTION T assigned(const Given& given) {
  if constexpr (!is_any_of<T, Given, bool> && kind_of_type<T>.is_number &&
                kind_of_type<Given>.is_number) {
    return same_bits<T>(convert<format_of<T>, format_of<Given>>(to_word(given)));
  } else {
    return given;
  }
}

}  // namespace cusmith::detail::scattering
