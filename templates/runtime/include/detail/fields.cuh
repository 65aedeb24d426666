// Arithmetic on all the narrow cells of a 32-bit word at once.
#pragma once

#include "words.cuh"

namespace cusmith::detail {

/// A word with `bits` in every field.
template <class Bits>
CUSMITH_FUNCTION constexpr u32 broadcast(Bits bits) {
  return 0xFFFFFFFFU / static_cast<Bits>(~0U) * bits;
}

/// `Function` on each field of two words. The fields are merged by shifts: ptxas 13.0 miscompiles a
/// half-precision result that is stored byte by byte.
template <auto Function>
CUSMITH_FUNCTION u32 each_field(u32 a, u32 b) {
  using bits = word_of<decltype(detail::operand_type(Function))>;
  u32 result = 0;
  CUSMITH_UNROLL
  for (u32 shift = 0; shift < 32; shift += sizeof(bits) * 8) {
    result |= u32{apply<Function>(bits(a >> shift), bits(b >> shift))} << shift;
  }
  return result;
}

}  // namespace cusmith::detail
