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

/// Bytes that move in one instruction, and may alias any type.
template <size_t Bytes>
struct CUSMITH_MAY_ALIAS chunk {
  alignas(Bytes) word<(Bytes < 4 ? Bytes : 4)> parts[Bytes < 4 ? 1 : Bytes / 4];
};

/// `*to = *from` in one instruction each way. As a struct, clang would copy it 8 bytes at a time,
/// and nvcc 4 where the pointer came from a narrower type.
template <size_t Bytes>
CUSMITH_FUNCTION void copy_chunk(chunk<Bytes>* to, const chunk<Bytes>* from) {
#if CUSMITH_SM && defined(__clang__) && defined(__CUDA__)
  if constexpr (Bytes > 8) {
    using vector __attribute__((ext_vector_type(Bytes / 4), may_alias)) = u32;
    *reinterpret_cast<vector*>(to) = *reinterpret_cast<const vector*>(from);
    return;
  }
#elif CUSMITH_SM && CUSMITH_HAS_INT128
  if constexpr (Bytes == 16) {  // In device code, nvcc lets any two types overlap.
    *reinterpret_cast<u128*>(to) = *reinterpret_cast<const u128*>(from);
    return;
  }
#endif
  *to = *from;
}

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

template <class T>
CUSMITH_FUNCTION word_of<T>* word_at(T* cell) {
  return reinterpret_cast<word_of<T>*>(cell);
}

/// Two values of one type, the lower address first.
template <class Part>
struct alignas(2 * sizeof(Part)) two {
  Part low, high;
};

CUSMITH_FUNCTION u128 join(u64 low, u64 high) { return same_bits<u128>(two<u64>{low, high}); }

/// For a word that isn't zero.
CUSMITH_FUNCTION int leading_zeros(u64 bits) {
#if CUSMITH_SM
  return __clzll(static_cast<long long>(bits));
#else
  int zeros = 0;
  for (; bits >> 63 == 0; bits *= 2) ++zeros;
  return zeros;
#endif
}

template <class Value>
CUSMITH_FUNCTION Value operand_type(Value (*)(Value, Value));

/// `Function(a, b)`, on the words that stand for its arguments.
template <auto Function, class Word>
CUSMITH_FUNCTION Word apply(Word a, Word b) {
  using value = decltype(detail::operand_type(Function));
  return to_word(Function(same_bits<value>(a), same_bits<value>(b)));
}

}  // namespace cusmith::detail
