// Hides a value or a function from the optimizer.
#pragma once

#include "base.cuh"

#ifdef __CUDACC__
// With -rdc, an external function has its own register count, and a kernel with a lower bound can't
// call it. A static one takes its caller's. So this is for free functions, not for members.
#define CUSMITH_OUT_OF_LINE [[maybe_unused]] static __device__ __noinline__
#else
#define CUSMITH_OUT_OF_LINE inline
#endif

namespace cusmith::detail {

/// `value`, but the compiler can't tell how it relates to the original.
CUSMITH_FUNCTION u32 opaque(u32 value) {
#if CUSMITH_SM
  asm("" : "+r"(value));
#endif
  return value;
}

}  // namespace cusmith::detail
