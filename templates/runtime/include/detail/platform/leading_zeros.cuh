// Counts the zeros above a word's highest bit.
#pragma once

#include "base.cuh"

namespace cusmith::detail {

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

}  // namespace cusmith::detail
