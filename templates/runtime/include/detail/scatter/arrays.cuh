// Checks a call's arrays, and turns them into the few types that kernels are compiled for.
#pragma once

#include <type_traits>
#include <utility>

#include "../reducer/operands.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {

/// Whether `rows` rows could exist, with room to spare for sums of their sizes.
inline bool addressable(u64 rows, u64 width, size_t element_bytes) {
  constexpr u64 most = u64{1} << 60;
  return width <= most / element_bytes && (width == 0 || rows <= most / element_bytes / width);
}

/// An iterator can't be checked.
template <class Iterator>
bool usable(const Iterator&, bool) {
  return true;
}

template <class T>
bool usable(T* const& array, bool needed) {
  return !needed || (array != nullptr && has_alignment(array, alignof(T)));
}

/// The bytes of an array; none for an iterator.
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

template <class Iterator, class T>
struct iterated<Iterator, T, enable_if<sizeof(typename Iterator::value_type) != 0>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

// All pointers to one type share their kernels, and so do all values of one size.

template <class Iterator>
Iterator as_indices(Iterator index) {
  return index;
}

template <class Integer>
const Integer* as_indices(Integer* index) {
  return index;
}

template <class T, class Word, class Values>
auto as_words(Values values) {
  if constexpr (is_pointer<Values>) {
    static_assert(is_any_of<Values, T*, const T*>,
                  "a scatter's values and its output have one type");
    return reinterpret_cast<const Word*>(values);
  } else {
    static_assert(is_same<typename iterated<Values, T>::type, T>,
                  "a scatter's values and its output have one type");
    return iterated_words<Values, T, Word>{values};
  }
}

}  // namespace cusmith::detail::scattering
