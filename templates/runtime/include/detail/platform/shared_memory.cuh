// Where a block's dynamic shared memory starts, and how much shared memory it has.
#pragma once

#include "banks.cuh"
#include "spaces.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

/// The place of `at` in shared memory. The compiler can often tell its low bits.
CUSMITH_DEVICE u32 shared_address(const void* at) {
  return static_cast<u32>(__cvta_generic_to_shared(at));
}

/// The one declaration of dynamic shared memory, so that no two types clash over its name.
CUSMITH_DEVICE u8* dynamic_memory() {
#ifdef CUSMITH_SIMULATED_MEMORY
  return simulated_dynamic_memory();
#else
  extern __shared__ __align__(dynamic_alignment) u8 cusmith_dynamic_memory[];
  return cusmith_dynamic_memory;
#endif
}

CUSMITH_DEVICE u32 shared_bytes() {
#ifdef CUSMITH_SIMULATED_MEMORY
  return simulated_dynamic_bytes();
#else
  u32 bytes;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(bytes));
  return bytes;
#endif
}

CUSMITH_DEVICE u32 dynamic_bytes() {
#ifdef CUSMITH_SIMULATED_MEMORY
  return simulated_dynamic_bytes();
#else
  u32 bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
#endif
}

/// The bytes between the start of dynamic memory and its first multiple of `Align`.
template <size_t Align>
CUSMITH_DEVICE u32 dynamic_padding() {
  if constexpr (Align <= dynamic_alignment) {
    return 0;
  } else {
    // The mask lacks the low bits, which are zero anyway. Unless the compiler sees that, it splits
    // wide stores into words.
    constexpr u32 mask = Align - dynamic_alignment;
    return static_cast<u32>(0 - __cvta_generic_to_shared(dynamic_memory())) & mask;
  }
}

}  // namespace cusmith::detail

#endif  // __CUDACC__
