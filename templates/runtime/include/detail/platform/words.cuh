// The unsigned words that stand for values of any type.
#pragma once

#ifdef _MSC_VER
#include <string.h>
#endif

#include "base.cuh"

namespace cusmith::detail {

#if CUSMITH_HAS_INT128
using u128 = __uint128_t;
#else
struct alignas(16) u128 {
  u64 low, high;

  CUSMITH_FUNCTION bool operator==(u128 other) const {
    return low == other.low && high == other.high;
  }
  CUSMITH_FUNCTION bool operator!=(u128 other) const { return !(*this == other); }
};
#endif

/// The atomic accesses to one size of word. Code with such cells includes its header in memory/.
template <class Word, class Access>
struct word_memory;

template <size_t Bytes>
struct sized_word {
  static_assert(is_power_of_two(Bytes) && Bytes <= 16, "a word has 1, 2, 4, 8 or 16 bytes");
  using narrow = conditional<Bytes == 1, u8, u16>;
  using wide = conditional<Bytes == 4, u32, conditional<Bytes == 8, u64, u128>>;
  using type = conditional<(Bytes < 4), narrow, wide>;
};

template <size_t Bytes>
using word = typename sized_word<Bytes>::type;

template <class T>
using word_of = word<sizeof(T)>;

/// The bits that a `T` takes in a buffer.
template <class T>
inline constexpr size_t bits_of = sizeof(T) * 8;

/// Bytes that move in one instruction, and may alias any type.
template <size_t Bytes>
struct CUSMITH_MAY_ALIAS chunk {
  alignas(Bytes) word<(Bytes < 4 ? Bytes : 4)> parts[Bytes < 4 ? 1 : Bytes / 4];
};

/// Not named bit_cast: argument-dependent lookup would also find that of a user's type.
template <class To, class From>
CUSMITH_FUNCTION To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From), "a bit cast needs two types of the same size");
  if constexpr (is_same<To, From>) {
    return from;
  } else {
    // A union, since To may have no default constructor.
    union holder {
      CUSMITH_FUNCTION holder() {}
      To value;
    } to;
#if defined(__CUDACC_RTC__) || defined(_MSC_VER)
    memcpy(static_cast<void*>(&to.value), static_cast<const void*>(&from), sizeof from);
#else
    __builtin_memcpy(static_cast<void*>(&to.value), static_cast<const void*>(&from), sizeof from);
#endif
    return to.value;
  }
}

template <class T>
CUSMITH_FUNCTION word_of<T> to_word(T value) {
  return same_bits<word_of<T>>(value);
}

/// Two values of one type, the lower address first.
template <class Part>
struct alignas(2 * sizeof(Part)) two {
  Part low, high;
};

}  // namespace cusmith::detail
