// Integers narrower than a byte.
#pragma once

#include "../platform/words.cuh"

namespace cusmith::detail {

/// An integer of `Bits` bits. It keeps the low bits of what it is made from.
template <int Bits, bool Signed>
class packed_int {
 public:
  packed_int() = default;
  CUSMITH_FUNCTION constexpr explicit packed_int(int value)
      : bits_(static_cast<u8>(value & ((1 << Bits) - 1))) {}

  CUSMITH_FUNCTION constexpr operator int() const {
    constexpr int sign = Signed ? 1 << (Bits - 1) : 0;
    return (bits_ ^ sign) - sign;
  }

 private:
  u8 bits_;
};

template <int Bits, bool Signed>
inline constexpr size_t bits_of<packed_int<Bits, Signed>> = Bits;

}  // namespace cusmith::detail
