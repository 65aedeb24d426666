// The bits of a value that is no word: a struct of any size and alignment.
#pragma once

#include "numbers.cuh"
#include "words.cuh"

namespace cusmith::detail {

template <size_t Bytes, size_t Align>
struct CUSMITH_MAY_ALIAS record {
  using unit = word<smaller(Align, 4)>;
  static constexpr u32 units = Bytes / sizeof(unit);

  /// The word that starts `offset` bytes in, which is a constant once loops are unrolled.
  template <class Word>
  CUSMITH_FUNCTION Word get(u32 offset) const {
    if constexpr (sizeof(Word) <= sizeof(unit)) {
      return static_cast<Word>(parts[offset / sizeof(unit)] >> offset % sizeof(unit) * 8);
    } else {
      record<sizeof(Word), sizeof(unit)> some;
      CUSMITH_UNROLL
      for (u32 k = 0; k < some.units; ++k) some.parts[k] = parts[offset / sizeof(unit) + k];
      return same_bits<Word>(some);
    }
  }

  /// The bytes there must be zero before.
  template <class Word>
  CUSMITH_FUNCTION void put(u32 offset, Word value) {
    if constexpr (sizeof(Word) <= sizeof(unit)) {
      parts[offset / sizeof(unit)] |= static_cast<unit>(unit{value} << offset % sizeof(unit) * 8);
    } else {
      const auto some = same_bits<record<sizeof(Word), sizeof(unit)>>(value);
      CUSMITH_UNROLL
      for (u32 k = 0; k < some.units; ++k) parts[offset / sizeof(unit) + k] = some.parts[k];
    }
  }

  CUSMITH_FUNCTION bool operator==(const record& other) const {
    u32 differing = 0;
    CUSMITH_UNROLL
    for (u32 k = 0; k < units; ++k) differing |= parts[k] ^ other.parts[k];
    return differing == 0;
  }
  CUSMITH_FUNCTION bool operator!=(const record& other) const { return !(*this == other); }

  alignas(Align) unit parts[units];
};

template <class T>
using record_of = record<sizeof(T), smaller(alignof(T), 16)>;

template <class Bits>
inline constexpr bool is_record = false;
template <size_t Bytes, size_t Align>
inline constexpr bool is_record<record<Bytes, Align>> = true;

/// Part by part. A `?:` of the whole would choose between two addresses, in local memory.
template <size_t Bytes, size_t Align>
CUSMITH_FUNCTION record<Bytes, Align> choose(bool first, record<Bytes, Align> a,
                                             same<record<Bytes, Align>> b) {
  CUSMITH_UNROLL
  for (u32 k = 0; k < a.units; ++k) a.parts[k] = choose(first, a.parts[k], b.parts[k]);
  return a;
}

}  // namespace cusmith::detail
