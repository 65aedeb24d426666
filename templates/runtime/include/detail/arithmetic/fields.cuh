// Narrow cells as the fields of their 32-bit word.
#pragma once

#include "apply.cuh"

namespace cusmith::detail {

/// Where a cell of one or two bytes lies in its aligned 32-bit word.
template <class Bits>
struct field {
  static constexpr u32 ones = static_cast<Bits>(~0U);

  // Pointer arithmetic, not a mask on the address, so the compiler still knows the address space.
  CUSMITH_FUNCTION explicit field(Bits* cell)
      : address(reinterpret_cast<u32*>(reinterpret_cast<u8*>(cell) - address_of(cell) % 4)),
        shift(static_cast<u32>(address_of(cell) % 4) * 8) {}

  CUSMITH_FUNCTION Bits get(u32 word) const { return static_cast<Bits>(word >> shift); }

  CUSMITH_FUNCTION u32 put(u32 word, Bits bits) const {
    return (word & ~(ones << shift)) | (u32{bits} << shift);
  }

  u32* address;
  u32 shift;
};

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
