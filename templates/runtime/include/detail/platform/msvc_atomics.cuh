// The host's atomics for MSVC on x64. Each interlocked function is a full barrier, and the
// processor orders every load as an acquire and every store as a release.
#pragma once

#ifndef _M_X64
#error "On Windows, cusmith's host atomics need x64."
#endif

#include <intrin.h>

#include "access.cuh"
#include "words.cuh"

namespace cusmith::detail {

/// The type that the intrinsics take for a `Word`.
template <class Word>
using intrinsic_word = conditional<(sizeof(Word) < 4), conditional<sizeof(Word) == 1, char, short>,
                                   conditional<sizeof(Word) == 4, long, long long>>;

template <class Access>
CUSMITH_FUNCTION void fence() {
  if constexpr (is_same<typename Access::order, seq_cst_t>) __faststorefence();
  _ReadWriteBarrier();
}

template <class Access, class Word>
CUSMITH_FUNCTION Word compare_and_swap_word(Word* cell, Word expected, Word desired) {
  using plain = intrinsic_word<Word>;
  auto* const address = reinterpret_cast<volatile plain*>(cell);
  if constexpr (sizeof(Word) == 16) {
    const auto next = same_bits<two<plain>>(desired);
    _InterlockedCompareExchange128(address, next.high, next.low,
                                   reinterpret_cast<plain*>(&expected));
    return expected;
  } else if constexpr (sizeof(Word) == 8) {
    return Word(_InterlockedCompareExchange64(address, plain(desired), plain(expected)));
  } else if constexpr (sizeof(Word) == 4) {
    return Word(_InterlockedCompareExchange(address, plain(desired), plain(expected)));
  } else if constexpr (sizeof(Word) == 2) {
    return Word(_InterlockedCompareExchange16(address, plain(desired), plain(expected)));
  } else {
    return Word(_InterlockedCompareExchange8(address, plain(desired), plain(expected)));
  }
}

/// Intel and AMD promise that an aligned 16-byte load is atomic on every processor with AVX.
inline bool loads_16_bytes_atomically() {
  static const bool has_avx = [] {
    int registers[4];
    __cpuid(registers, 1);
    return (registers[2] >> 28 & 1) != 0;
  }();
  return has_avx;
}

template <class Access, class Word>
CUSMITH_FUNCTION Word load_word(const Word* cell) {
  Word value;
  _ReadWriteBarrier();
  if constexpr (sizeof(Word) < 16) {
    value = *static_cast<const volatile Word*>(cell);
  } else if (loads_16_bytes_atomically()) {
    // Volatile, or the compiler could split the load in two. MSVC's vector is a union, which
    // can't be copied from a volatile one, but it doesn't split the intrinsic.
#ifdef __clang__
    const __m128i whole = *reinterpret_cast<const volatile __m128i*>(cell);
#else
    const __m128i whole = _mm_load_si128(reinterpret_cast<const __m128i*>(cell));
#endif
    _mm_store_si128(reinterpret_cast<__m128i*>(&value), whole);
  } else {
    value = compare_and_swap_word<Access>(const_cast<Word*>(cell), Word{}, Word{});
  }
  _ReadWriteBarrier();
  return value;
}

/// For words of up to 8 bytes.
template <class Access, class Word>
CUSMITH_FUNCTION void store_narrow_word(Word* cell, Word value) {
  _ReadWriteBarrier();
  *static_cast<volatile Word*>(cell) = value;
  fence<Access>();
}

}  // namespace cusmith::detail
