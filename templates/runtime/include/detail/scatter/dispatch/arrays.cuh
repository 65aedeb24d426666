// Checks a call's arrays, and turns them into the few types that kernels are compiled for.
#pragma once

#include <type_traits>
#include <utility>

#include "../sources/sources.cuh"

namespace cusmith::detail::scattering {

/// Whether `rows` rows could exist, with room to spare for sums of their sizes.
inline bool addressable(u64 rows, u64 width, size_t element_bytes) {
  constexpr u64 most = u64{1} << 60;
  return width <= most / element_bytes && (width == 0 || rows <= most / element_bytes / width);
}

/// Only a pointer can be checked.
template <class Iterator>
bool usable(const Iterator&, bool) {
  return true;
}

template <class T>
bool usable(T* const& array, bool needed) {
  return !needed || (array != nullptr && has_alignment(array, alignof(T)));
}

/// The bytes of an array; none for anything but a pointer.
struct extent {
  template <class Iterator>
  extent(const Iterator&, u64) {}
  template <class T>
  extent(T* const& array, u64 count) : first(address_of(array)), bytes(count * sizeof(T)) {}

  bool overlaps(extent other) const {
    return bytes != 0 && other.bytes != 0 &&
           (other.first - first < bytes || first - other.first < other.bytes);
  }

  u64 first = 0;
  u64 bytes = 0;
};

/// The type of an iterator's values. One that doesn't name it may give a proxy, which counts as
/// `T`.
template <class Iterator, class T, class = int>
struct iterated {
  using given = std::decay_t<decltype(std::declval<const Iterator&>()[0])>;
  using type = conditional<is_class<given> && !is_narrow_float<given>, T, given>;
};

template <class V, class T>
struct iterated<V*, T> {
  using type = std::remove_cv_t<V>;
};

template <class Iterator, class T>
struct iterated<Iterator, T, enable_if<sizeof(typename Iterator::value_type) != 0>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

/// All pointers to one type share their kernels.
template <class Iterator>
Iterator as_indices(Iterator index) {
  return index;
}

template <class Integer>
const Integer* as_indices(Integer* index) {
  return index;
}

template <class Values>
inline constexpr bool is_term_function = false;
template <class Function>
inline constexpr bool is_term_function<term_function<Function>> = true;

template <class T, class Values>
inline constexpr bool is_constant = is_same<Values, T> || kind_of_type<Values>.is_number;

/// False for an integer constant that a table of integers can't hold.
template <class T, class Values>
bool in_range(const Values& values) {
  if constexpr (is_integer<T> && is_integer<Values>) {
    const auto held = static_cast<T>(values);
    return static_cast<Values>(held) == values && (held > T{}) == (values > Values{});
  } else {
    return true;
  }
}

template <class T, class V>
constexpr void require_exact() {
  static_assert(is_same<V, T> || kind_of_type<T>.holds(kind_of_type<V>),
                "a scatter's values and its output have one type, unless the output's holds all "
                "the values exactly");
}

/// The source that the accumulator `A` reads a call's values by, for a table of `T`.
template <class A, class T, class Values>
auto as_source(const Values& values, u64 width) {
  using element = typename A::element;
  using format = typename A::format;
  using term_format = typename A::term_format;
  constexpr u64 parts = sizeof(T) / sizeof(element);
  const auto computed = [](auto get) {
    return computed_source<decltype(get), T, element, format, term_format>{get};
  };
  if constexpr (is_constant<T, Values>) {
    return computed(constant_value<T>{assigned<T>(values)});
  } else if constexpr (is_term_function<Values>) {
    return computed(values);
  } else {
    using V = typename iterated<Values, T>::type;
    require_exact<T, V>();
    if constexpr (is_pointer<Values> && is_same<V, T>) {
      return array_source<element, format, term_format>{reinterpret_cast<const element*>(values),
                                                        width * parts};
    } else if constexpr (is_pointer<Values> && parts == 1) {
      return array_source<word_of<V>, format_of<V>, term_format>{
          reinterpret_cast<const word_of<V>*>(values), width};
    } else {
      return computed(iterated_value<Values, V>{values, width});
    }
  }
}

}  // namespace cusmith::detail::scattering
