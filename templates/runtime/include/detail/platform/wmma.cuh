// The instruction that loads a 16 x 16 fragment of bytes from shared memory.
#pragma once

#include "words.cuh"

#if CUSMITH_SM

// A load only moves bytes, so the signed form serves both types.
// clang-format off
#define CUSMITH_LOAD_FRAGMENT(matrix, layout)                                      \
  asm volatile("wmma.load." matrix ".sync.aligned." layout ".m16n16k16.shared.s8 " \
               "{%0, %1}, [%2], %3;"                                               \
               : "=r"(words.low), "=r"(words.high) : "l"(address), "r"(stride) : "memory")
// clang-format on

namespace cusmith::detail {

/// This lane's 8 bytes. PTX asks that each row starts on a multiple of as many.
template <bool IsA, bool RowMajor>
CUSMITH_DEVICE two<u32> load_byte_fragment(const void* corner, u32 stride) {
  const size_t address = __cvta_generic_to_shared(corner);
  two<u32> words;
  if constexpr (IsA && RowMajor) CUSMITH_LOAD_FRAGMENT("a", "row");
  if constexpr (IsA && !RowMajor) CUSMITH_LOAD_FRAGMENT("a", "col");
  if constexpr (!IsA && RowMajor) CUSMITH_LOAD_FRAGMENT("b", "row");
  if constexpr (!IsA && !RowMajor) CUSMITH_LOAD_FRAGMENT("b", "col");
  return words;
}

}  // namespace cusmith::detail

#endif
