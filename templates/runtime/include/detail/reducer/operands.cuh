// What the reducers accept as an index and as an operand.
#pragma once

#include "../platform/index_check.cuh"
#include "../platform/record.cuh"
#include "../types/narrow-floats.cuh"

namespace cusmith::detail {

CUSMITH_FUNCTION char best_conversion(long long);
CUSMITH_FUNCTION float best_conversion(float);
CUSMITH_FUNCTION float best_conversion(double);
#ifndef __CUDA_ARCH__
CUSMITH_FUNCTION float best_conversion(long double);
#endif

/// The arithmetic of a float of under 32 bits, the toolkit's or one `like` it; otherwise void.
template <class T, class = int>
struct narrow_float : toolkit_float<T> {};

template <class T>
struct narrow_float<T, enable_if<sizeof(arithmetic_of<T>::widen(0)) == 4>> {
  using arithmetic = arithmetic_of<T>;
};

template <class T>
inline constexpr bool is_narrow_float = !is_same<typename narrow_float<T>::arithmetic, void>;

/// Also true for a class that converts to a float.
template <class T, class = int>
inline constexpr bool stands_for_float = is_narrow_float<T>;

template <class T>
inline constexpr bool
    stands_for_float<T, enable_if<sizeof(best_conversion(*static_cast<T*>(nullptr))) == 4>> = true;

template <class T, class = int>
inline constexpr bool is_class = false;
template <class T>
inline constexpr bool is_class<T, enable_if<sizeof(int T::*) != 0>> = true;

/// A negative index, or one of over 64 bits, becomes one that no range holds.
template <class Index>
CUSMITH_FUNCTION size_t as_index(Index index) {
  static_assert(!stands_for_float<Index>, "an index can't be a float: are the arguments swapped?");
  if constexpr (is_integer<Index> && sizeof(Index) > sizeof(size_t)) {
    if (index >> 64 != 0) return ~size_t{0};
  }
  return static_cast<size_t>(index);
}

/// Stops unless the `N` elements from `index` are among `count`. `word` is part of the operand.
template <int N, class Index, class Word>
CUSMITH_FUNCTION void ensure_elements(Index index, size_t count, Word word) {
  constexpr size_t after_first = N - 1;
  using shown = conditional<is_integer<Index>, Index, ptrdiff_t>;
  ensure_index(as_index(index) < larger(count, after_first) - after_first,
               N == 1 ? "cusmith: a reducer's index is out of range"
                      : "cusmith: a reducer's row is out of range",
               static_cast<shown>(index), count, word);
}

/// For `ensure_elements`. A record's parts come by several loads, so it has something of each.
template <class Bits>
CUSMITH_FUNCTION auto some_word_of(Bits operand) {
  const auto all = same_bits<record_of<Bits>>(operand);
  auto word = all.parts[0];
  CUSMITH_UNROLL
  for (u32 k = 1; k < all.units && is_record<Bits>; ++k) word |= all.parts[k];
  return word;
}

/// Whether a reducer of `T` takes a `Given` and widens it.
template <class T, class Given>
inline constexpr bool widens = is_same<T, float>&& is_narrow_float<Given>;

/// The k-th of the `Bits` that make up `values`, widened if they are narrow floats.
template <class Bits, class T, class Given>
CUSMITH_FUNCTION Bits operand_at(const Given* values, int k) {
  if constexpr (widens<T, Given>) {
    return narrow_float<Given>::arithmetic::widen(to_word(values[k]));
  } else {
    constexpr int parts = sizeof(Given) / sizeof(Bits);
    struct pieces {
      Bits each[parts];
    };
    return same_bits<pieces>(values[k / parts]).each[k % parts];
  }
}

}  // namespace cusmith::detail
