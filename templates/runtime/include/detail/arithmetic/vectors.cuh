// Vectors of floats. Their operations are those of the part, done part by part.
#pragma once

#include "floats.cuh"

namespace cusmith::detail {

/// The bits of three floats. No instruction takes them as a whole.
struct u96 {
  u32 parts[3];
};

template <>
struct sized_word<12> {
  using type = u96;
};

/// The 32-bit parts of a `Word`, lowest address first.
template <class Word>
struct split {
  static constexpr int count = sizeof(Word) / 4;

  u32 part[count];
};

template <int Count>
struct float_vector {
  using bits = word<sizeof(u32) * Count>;

  CUSMITH_FUNCTION static bits negate(bits b) {
    auto each = same_bits<split<bits>>(b);
    CUSMITH_UNROLL
    for (u32& part : each.part) part = f32::negate(part);
    return same_bits<bits>(each);
  }

  CUSMITH_FUNCTION static bool survives_flushing(bits b) {
    const auto each = same_bits<split<bits>>(b);
    u32 least = f32::largest;
    CUSMITH_UNROLL
    for (const u32 part : each.part) least = smaller(least, f32::magnitude(part));
    return f32::survives_flushing(least);
  }
};

using f32x3 = float_vector<3>;
using f32x4 = float_vector<4>;

}  // namespace cusmith::detail
