// A call's arguments, and their checks.
#pragma once

#include "../accumulators/accumulator.cuh"
#include "values.cuh"

namespace cusmith::detail::scattering {

/// All but the arrays.
struct arguments {
  u64 cells;
  u64 count;
  u64 width;
  bool skip;
  initial old_values;
  void* scratch;
  size_t scratch_bytes;
  cudaStream_t stream;
};

/// Stands for the index of a call that has a plan.
struct no_index {};

/// Whether `rows` rows could exist, with room to spare for sums of their sizes.
inline bool addressable(u64 rows, u64 width, size_t element_bytes) {
  constexpr u64 most = u64{1} << 60;
  return width <= most / element_bytes && (width == 0 || rows <= most / element_bytes / width);
}

template <class A, class T>
bool sizes_are_valid(const arguments& given) {
  return addressable(given.cells, given.width, sizeof(T)) &&
         addressable(given.count, given.width, sizeof(T)) && given.count <= A::traits().most_terms;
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

/// Whether a call can read `count` rows of an input while it writes `written`. An array that it
/// doesn't need may be null.
template <class Array>
bool can_read(const Array& array, u64 count, u64 width, extent written) {
  return usable(array, count != 0 && width != 0) && !written.overlaps({array, count * width});
}

template <class V, class From>
bool can_read(const gathered<V, From>& values, u64 count, u64 width, extent written) {
  return width <= ~0U / sizeof(V) && addressable(values.row_count, width, sizeof(V)) &&
         can_read(values.rows, count != 0 ? values.row_count : 0, width, written) &&
         can_read(values.from, count, smaller(width, 1), written);
}

template <class Values, class Weights>
bool can_read(const weighted_values<Values, Weights>& product, u64 count, u64 width,
              extent written) {
  return can_read(product.values, count, width, written) &&
         can_read(product.weights, count, smaller(width, 1), written);
}

template <class Index, class Values>
bool spares_input(const arguments& given, extent written, const Index& index,
                  const Values& values) {
  return can_read(index, given.count, smaller(given.width, 1), written) &&
         can_read(values, given.count, given.width, written);
}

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

template <class A, class T, class Index, class Values>
bool arrays_are_valid(const arguments& given, T* out, const Index& index, const Values& values) {
  const u64 elements = given.cells * given.width;
  const bool writes = elements != 0 && (given.count != 0 || given.old_values == initial::ignored);
  return sizes_are_valid<A, T>(given) && in_range<T>(values) && usable(out, writes) &&
         spares_input(given, {out, elements}, index, values);
}

template <class T, class Index, class Values>
bool positions_are_valid(const arguments& given, T* out, u64* positions, const Index& index,
                         const Values& values) {
  const u64 elements = given.cells * given.width;
  return addressable(given.cells, given.width, sizeof(u64)) && usable(positions, elements != 0) &&
         !extent(positions, elements).overlaps({out, elements}) &&
         spares_input(given, {positions, elements}, index, values);
}

}  // namespace cusmith::detail::scattering
