// For kernels that stream through arrays: reads that spare the cache, and what
// keeps their inner loops short.
#pragma once

#include "numbers.cuh"
#include "shared_memory.cuh"
#include "words.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

/// The type by which CUDA's loads and stores with hints move so many bytes.
template <size_t Bytes>
using carrier = conditional<Bytes == 16, uint4, conditional<Bytes == 8, uint2, word<Bytes>>>;

/// Reads `Count` elements of global memory that won't be read again, so the caches drop them first.
/// `from` is a multiple of their size, or of 16.
template <int Count, class T>
CUSMITH_DEVICE void load_once(T* to, const T* from) {
  constexpr size_t bytes = smaller(Count * sizeof(T), 16);
  constexpr size_t each = bytes / sizeof(T);
  struct piece {
    T elements[each];
  };
  CUSMITH_UNROLL
  for (size_t i = 0; i < Count / each; ++i) {
    const auto loaded = same_bits<piece>(__ldcs(reinterpret_cast<const carrier<bytes>*>(from) + i));
    CUSMITH_UNROLL
    for (size_t k = 0; k < each; ++k) to[i * each + k] = loaded.elements[k];
  }
}

/// Reads aligned bytes of global memory that nothing writes while the kernel runs.
template <size_t Bytes>
CUSMITH_DEVICE chunk<Bytes> load_constant(const void* from) {
  return same_bits<chunk<Bytes>>(__ldg(static_cast<const carrier<Bytes>*>(from)));
}

/// Writes global memory that won't be read soon, so the caches drop it first.
template <size_t Bytes>
CUSMITH_DEVICE void store_once(chunk<Bytes>* to, chunk<Bytes> bytes) {
#if CUSMITH_SM
  if constexpr (Bytes == 16) {
    asm volatile("st.global.cs.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
                 "r"(bytes.parts[0]), "r"(bytes.parts[1]), "r"(bytes.parts[2]), "r"(bytes.parts[3])
                 : "memory");
    return;
  }
#endif
  *to = bytes;
}

/// Starts to bring an address of global memory into the L2 cache.
CUSMITH_DEVICE void prefetch([[maybe_unused]] const void* address) {
#if CUSMITH_SM
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#endif
}

/// Waits until the kernel before this one has ended and its writes are visible, and then lets the
/// next one start. A kernel whose launch may overlap another calls this before it uses global
/// memory.
CUSMITH_DEVICE void follow_previous_kernel() {
#if CUSMITH_HAS_DEPENDENT_LAUNCH
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
#elif defined(CUSMITH_SIMULATED_MEMORY)
  cudaGridDependencySynchronize();
#endif
}

/// The warp's number in its block, such that the compiler knows all its lanes to agree on it.
/// Without that, it checks that they have converged before every shuffle and vote.
CUSMITH_DEVICE u32 this_warp() { return __shfl_sync(~0U, threadIdx.x / 32, 0); }

/// Dynamic shared memory, by an address that stays in a register. ptxas would work it out again at
/// every use, from the block's place in its cluster. The whole warp calls this.
CUSMITH_DEVICE void* pinned_dynamic_memory() {
  const auto address = static_cast<u32>(__cvta_generic_to_shared(dynamic_memory()));
  return __cvta_shared_to_generic(__shfl_sync(~0U, address, 0));
}

/// The block's barrier, which also tells whether any of its threads voted true.
CUSMITH_DEVICE bool any_in_block(bool vote) { return __syncthreads_or(vote) != 0; }

/// The block's barrier, which also counts the threads that voted true.
CUSMITH_DEVICE u32 count_in_block(bool vote) { return static_cast<u32>(__syncthreads_count(vote)); }

/// Orders this thread's accesses before it and after it, for all of the device.
CUSMITH_DEVICE void fence_device() { __threadfence(); }

CUSMITH_DEVICE void raise_to(u32* word, u32 least) { atomicMax(word, least); }

/// Adds to a counter in shared or global memory, and gives its old value.
CUSMITH_DEVICE u32 count_up(u32* counter, u32 amount) { return atomicAdd(counter, amount); }

}  // namespace cusmith::detail

#endif  // __CUDACC__
