// The usual float minimum and maximum by hand: an integer atomic, chosen by the sign.
#pragma once

#include <type_traits>

namespace bench {

/// With `Reads`, a plain read first rules out most updates.
template <bool Raises, bool Reads, class Real>
__device__ void extend(Real* cell, Real value) {
  using with_sign = std::conditional_t<sizeof(Real) == 4, int, long long>;
  using without_sign = std::make_unsigned_t<with_sign>;
  if (Reads && (Raises ? *cell >= value : *cell <= value)) return;
  with_sign word;
  memcpy(&word, &value, sizeof word);
  auto* const signed_cell = reinterpret_cast<with_sign*>(cell);
  auto* const unsigned_cell = reinterpret_cast<without_sign*>(cell);
  if (word >= 0) {
    Raises ? atomicMax(signed_cell, word) : atomicMin(signed_cell, word);
  } else {
    const auto bits = static_cast<without_sign>(word);
    Raises ? atomicMin(unsigned_cell, bits) : atomicMax(unsigned_cell, bits);
  }
}

}  // namespace bench
