// Copies a chunk as a whole.
#pragma once

#include "words.cuh"

namespace cusmith::detail {

/// `*to = *from` in one instruction each way. As a struct, clang would copy it 8 bytes at a time,
/// and nvcc 4 where the pointer came from a narrower type.
template <size_t Bytes>
CUSMITH_FUNCTION void copy_chunk(chunk<Bytes>* to, const chunk<Bytes>* from) {
#if CUSMITH_SM && defined(__clang__) && defined(__CUDA__)
  if constexpr (Bytes > 8) {
    using vector __attribute__((ext_vector_type(Bytes / 4), may_alias)) = u32;
    *reinterpret_cast<vector*>(to) = *reinterpret_cast<const vector*>(from);
    return;
  }
#elif CUSMITH_SM && CUSMITH_HAS_INT128
  if constexpr (Bytes == 16) {  // In device code, nvcc lets any two types overlap.
    *reinterpret_cast<u128*>(to) = *reinterpret_cast<const u128*>(from);
    return;
  }
#endif
  *to = *from;
}

}  // namespace cusmith::detail
