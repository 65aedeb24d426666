// Copies from global to shared memory that run while their thread goes on.
#pragma once

#include "spaces.cuh"

namespace cusmith::detail {

#if CUSMITH_HAS_ASYNC_COPY
/// Copies `Width` bytes, which is 4, 8 or 16, from `from + offset` to `to + offset`.
template <size_t Width>
CUSMITH_FUNCTION void start_copy(u8* to, const u8* from, u32 offset) {
  const auto target = static_cast<u32>(__cvta_generic_to_shared(to)) + offset;
  const size_t source = __cvta_generic_to_global(from + offset);
  if constexpr (Width == 16) {  // Only this width can bypass the L1 cache.
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target), "l"(source) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(target), "l"(source), "n"(Width)
                 : "memory");
  }
}

/// Where the source isn't `present`, reads nothing and writes zeros.
template <size_t Width>
CUSMITH_FUNCTION void start_copy_or_zeros(void* to, const void* from, bool present) {
  const u32 bytes = present ? Width : 0;
  const auto target = static_cast<u32>(__cvta_generic_to_shared(to));
  const size_t source = __cvta_generic_to_global(from);
  if constexpr (Width == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source),
                 "r"(bytes)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(target), "l"(source),
                 "n"(Width), "r"(bytes)
                 : "memory");
  }
}
#endif

/// Makes one group of the copies that this thread has started since the last.
CUSMITH_FUNCTION void commit_copies() {
#if CUSMITH_HAS_ASYNC_COPY
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits for all but this thread's latest `Pending` groups.
template <int Pending>
CUSMITH_FUNCTION void wait_for_copies() {
#if CUSMITH_HAS_ASYNC_COPY
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

}  // namespace cusmith::detail
