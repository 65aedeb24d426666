// The hardware's atomic adds in global memory, for the peers.
#pragma once

#include <type_traits>

#include "load.cuh"

namespace bench {

template <class T, int N>
struct alignas(sizeof(T) * N) piece {
  T elements[N];
};

/// The most elements that one instruction adds. Only floats of up to 32 bits have vectors.
template <class T>
constexpr int widest_piece = sizeof(T) == 2                          ? (BENCH_SM90 ? 8 : 2)
                             : std::is_same_v<T, float>&& BENCH_SM90 ? 4
                                                                     : 1;

/// Adds one, two or four pairs of halves. CUDA's functions take a generic address, and add no more
/// than one pair.
template <class T, int N>
__device__ void add_pairs(void* to, const unsigned int (&pairs)[N]) {
  [[maybe_unused]] const std::size_t address = __cvta_generic_to_global(to);
#define BENCH_ADD_PAIRS(type)                                                                      \
  if constexpr (N == 1) {                                                                          \
    asm volatile("red.global.add.noftz." type " [%0], %1;" ::"l"(address), "r"(pairs[0]));         \
  } else if constexpr (N == 2) {                                                                   \
    asm volatile("red.global.add.noftz.v2." type " [%0], {%1, %2};" ::"l"(address), "r"(pairs[0]), \
                 "r"(pairs[1]));                                                                   \
  } else {                                                                                         \
    asm volatile("red.global.add.noftz.v4." type " [%0], {%1, %2, %3, %4};" ::"l"(address),        \
                 "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]));                      \
  }
  if constexpr (std::is_same_v<T, __half>) {
    BENCH_ADD_PAIRS("f16x2")
  } else {
#if BENCH_SM90
    BENCH_ADD_PAIRS("bf16x2")
#else
    const __nv_bfloat162_raw raw{static_cast<unsigned short>(pairs[0]),
                                 static_cast<unsigned short>(pairs[0] >> 16)};
    atomicAdd(static_cast<__nv_bfloat162*>(to), __nv_bfloat162(raw));
#endif
  }
#undef BENCH_ADD_PAIRS
}

/// Adds the `N` elements at `from`. Both addresses are aligned to their size.
template <int N, class T>
__device__ void add_piece(T* to, const T* from) {
  if constexpr (sizeof(T) == 2 && N == 1) {
    // A lone half has no instruction, so it goes with a zero for its neighbour, as in PyTorch.
    const unsigned int bits =
        typename std::conditional_t<std::is_same_v<T, __half>, __half_raw, __nv_bfloat16_raw>(*from)
            .x;
    const auto upper = static_cast<unsigned int>(reinterpret_cast<std::size_t>(to) / 2 % 2);
    const unsigned int pair[] = {bits << 16 * upper};
    add_pairs<T>(to - upper, pair);
  } else if constexpr (sizeof(T) == 2) {
    const auto pairs = *reinterpret_cast<const piece<unsigned int, N / 2>*>(from);
    add_pairs<T>(to, pairs.elements);
  } else {
    using vector = std::conditional_t<N == 1, T, std::conditional_t<N == 2, float2, float4>>;
    atomicAdd(reinterpret_cast<vector*>(to), *reinterpret_cast<const vector*>(from));
  }
}

#if BENCH_SM90
/// Starts to add `bytes` of shared memory to global memory. All three are multiples of 16.
template <class T>
__device__ void start_bulk_add(void* to, const void* from, unsigned int bytes) {
  const std::size_t global = __cvta_generic_to_global(to);
  const auto shared = static_cast<unsigned int>(__cvta_generic_to_shared(from));
#define BENCH_BULK_ADD(T_IS, type)                                              \
  if constexpr (std::is_same_v<T, T_IS>) {                                      \
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add." type \
                 " [%0], [%1], %2;" ::"l"(global),                              \
                 "r"(shared), "r"(bytes)                                        \
                 : "memory");                                                   \
  }
  BENCH_BULK_ADD(unsigned int, "u32")
  BENCH_BULK_ADD(unsigned long long, "u64")
  BENCH_BULK_ADD(__half, "noftz.f16")
  BENCH_BULK_ADD(__nv_bfloat16, "noftz.bf16")
  BENCH_BULK_ADD(float, "f32")
  BENCH_BULK_ADD(double, "f64")
#undef BENCH_BULK_ADD
}

/// Lets bulk operations see what this thread has stored in shared memory.
__device__ inline void publish_to_bulk() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Waits until this thread's bulk operations have read their shared memory.
__device__ inline void wait_for_bulk_reads() {
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}
#endif

}  // namespace bench
