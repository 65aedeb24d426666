// Arrays of indices, which are pointers or iterators, and the checks of what they give.
#pragma once

#include <utility>

#include "../../platform/index_check.cuh"

namespace cusmith::detail::scattering {

/// The plus turns an iterator's proxy into its integer. An array's narrow integers stay narrow.
template <class Index>
struct index_traits {
  using integer = decltype(+std::declval<const Index&>()[0]);
};
template <class Integer>
struct index_traits<const Integer*> {
  using integer = Integer;
};
template <class Index>
using integer_of = typename index_traits<Index>::integer;

/// A negative index becomes one beyond any table.
template <class Integer>
CUSMITH_DEVICE u64 as_row(Integer index) {
  static_assert(Integer{1} / 2 == 0, "a scatter's index is an integer");
  const auto row = static_cast<u64>(+index);
  return sizeof(Integer) <= 8 || static_cast<Integer>(row) == index ? row : ~u64{0};
}

/// The elements of an iterator from its `first` on. An iterator needn't have a `+`.
template <class Iterator>
struct advanced {
  CUSMITH_DEVICE auto at(u32 i, u32 later) const {
    return array[static_cast<ptrdiff_t>(first + i + later)];
  }
  advanced after(u64 count) const { return {array, first + count}; }

  Iterator array;
  u64 first = 0;
};

template <class T>
struct advanced<const T*> {
  /// A constant `later` becomes a part of the load instruction.
  CUSMITH_DEVICE T at(u32 i, u32 later) const { return (array + i)[later]; }
  advanced after(u64 count) const { return {array + count}; }

  const T* array;
};

template <class Integer>
CUSMITH_DEVICE void ensure_gathered(Integer from, u64 row_count) {
  ensure_index(as_row(from) < row_count, "cusmith: a gathered row is out of range", from,
               row_count);
}

/// Stops the kernel unless `index`, which the array gave, is in the table or to be skipped.
template <class Index, class Integer>
CUSMITH_DEVICE void ensure_cell(const Index&, Integer index, u64 cells, bool skip) {
  ensure_index(either(as_row(index) < cells, skip), "cusmith: a scatter's index is out of range",
               index, cells);
}

/// The indices of a scatter of gathered rows. An update that lacks either of its rows gets the
/// complement of its number, so that kernels take it as any other that is out of range.
template <class To, class From>
struct paired_indices {
  CUSMITH_DEVICE long long operator[](ptrdiff_t i) const {
    const u64 row = as_row<integer_of<To>>(to[i]);
    const u64 gathered = as_row<integer_of<From>>(from[i]);
    return both(row < cells, gathered < row_count) ? static_cast<long long>(row) : ~i;
  }

  To to;
  u64 cells;
  From from;
  u64 row_count;
};

template <class To, class From>
CUSMITH_DEVICE void ensure_cell(const paired_indices<To, From>& both, long long index, u64 cells,
                                bool skip) {
  if (index >= 0 || skip) return;
  const auto update = static_cast<ptrdiff_t>(~index);
  ensure_gathered<integer_of<From>>(both.from[update], both.row_count);
  ensure_cell<To, integer_of<To>>(both.to, both.to[update], cells, false);
}

}  // namespace cusmith::detail::scattering
