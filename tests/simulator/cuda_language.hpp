// CUDA's keywords and built-in functions for a plain C++ compiler. Included before every case.
#pragma once

// These choose their code by __CUDACC__, so they come before it.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime_api.h>
#include <vector_functions.h>

#include "device.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
#define __CUDACC__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

#undef __forceinline__
#undef __noinline__
#undef __launch_bounds__
#undef __shared__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
// One host thread runs one block after another. Unlike `static`, this may follow `extern`.
#define __shared__ thread_local

inline void __syncthreads() { simulator::barrier(false, false); }
inline int __syncthreads_count(int vote) { return simulator::barrier(false, vote != 0); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0 ? 1 : 0; }
inline int __syncthreads_and(int vote) {
  return __syncthreads_count(vote == 0 ? 1 : 0) == 0 ? 1 : 0;
}
inline void __cluster_barrier_arrive() {}
inline void __cluster_barrier_wait() { simulator::barrier(true, false); }

inline unsigned int __activemask() { return simulator::active_lanes(); }

inline void __syncwarp(unsigned int lanes = ~0U) { simulator::exchange("syncwarp", lanes, 0); }

inline unsigned int __ballot_sync(unsigned int lanes, int vote) {
  return simulator::lanes_with(simulator::exchange("vote", lanes, vote != 0 ? 1 : 0), 1);
}

inline bool __any_sync(unsigned int lanes, int vote) { return __ballot_sync(lanes, vote) != 0; }

inline bool __all_sync(unsigned int lanes, int vote) {
  return __ballot_sync(lanes, vote == 0 ? 1 : 0) == 0;
}

inline unsigned int __match_any_sync(unsigned int lanes, unsigned long long value) {
  return simulator::lanes_with(simulator::exchange("match", lanes, value), value);
}

inline unsigned int __match_all_sync(unsigned int lanes, unsigned long long value, int* same) {
  *same = __match_any_sync(lanes, value) == lanes ? 1 : 0;
  return *same != 0 ? lanes : 0;
}

template <class Integer>
Integer __shfl_sync(unsigned int lanes, Integer value, int source) {
  const simulator::offers& all = simulator::exchange("shuffle", lanes, value);
  const int lane = source & 31;
  return static_cast<Integer>((all.lanes >> lane & 1) != 0 ? all.values[lane]
                                                           : simulator::random());
}

template <class Integer>
Integer __shfl_xor_sync(unsigned int lanes, Integer value, int flipped) {
  return __shfl_sync(lanes, value, static_cast<int>(simulated_lane()) ^ flipped);
}

inline int __popc(unsigned int bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

inline unsigned int __brev(unsigned int bits) {
  unsigned int reversed = 0;
  for (int i = 0; i < 32; ++i) reversed |= (bits >> i & 1) << (31 - i);
  return reversed;
}

inline bool __isGlobal(const void* at) {
  return simulator::space_of(at) == simulator::space::global;
}
inline bool __isShared(const void* at) {
  return simulator::space_of(at) == simulator::space::shared;
}

inline bool __isClusterShared(const void* at) {
  return __isShared(at) || simulator::space_of(at) == simulator::space::other_block;
}

// A cluster's blocks all have the first one's dynamic shared memory.
inline void* __cluster_map_shared_rank(void* at, unsigned int) { return at; }
inline size_t __cvta_generic_to_shared(const void* at) { return reinterpret_cast<size_t>(at); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

inline unsigned long long atomicOr(unsigned long long* cell, unsigned long long bits) {
  return __atomic_fetch_or(cell, bits, __ATOMIC_RELAXED);
}

inline unsigned long long atomicCAS(unsigned long long* cell, unsigned long long expected,
                                    unsigned long long desired) {
  return __sync_val_compare_and_swap(cell, expected, desired);
}

#ifdef CUSMITH_SIMULATED_MEMORY
// The simulated device has every atomic instruction, and the host's arithmetic.
#include <cusmith/detail/platform/features.cuh>
#undef cusmith_HAS_CLUSTERS
#undef cusmith_HAS_BF16_ATOMICS
#undef cusmith_HAS_VECTOR_ATOMICS
#undef cusmith_HAS_WIDE_ATOMICS
#define cusmith_HAS_CLUSTERS 1
#define cusmith_HAS_BF16_ATOMICS 1
#define cusmith_HAS_VECTOR_ATOMICS 1
#define cusmith_HAS_WIDE_ATOMICS 1
#endif
