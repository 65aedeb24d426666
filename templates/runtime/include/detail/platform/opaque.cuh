// Hides a value from the optimizer.
#pragma once

#include "base.cuh"

namespace cusmith::detail {

/// `value`, but the compiler can't tell how it relates to the original.
CUSMITH_FUNCTION u32 opaque(u32 value) {
#if CUSMITH_SM
  asm("" : "+r"(value));
#endif
  return value;
}

}  // namespace cusmith::detail
