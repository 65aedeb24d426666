// The kernel that makes a case's calls, and what cases of calls share.
#pragma once

#include <cusmith/common.cuh>

#include "cases.hpp"
#include "code_for.cuh"
#include "host_side.hpp"

namespace cusmith::testing {

/// A cell of 12 bytes, filled up to a `value`.
template <class T>
struct padded {
  T cell;
  unsigned int rest;
};

template <class T>
CUSMITH_FUNCTION T from_value(value bits) {
  if constexpr (sizeof(T) == 12) {
    return reinterpret<padded<T>>(bits).cell;
  } else {
    return reinterpret<T>(static_cast<detail::word_of<T>>(reinterpret<detail::u128>(bits)));
  }
}

template <class T>
CUSMITH_FUNCTION value value_of(T cell) {
  if constexpr (sizeof(T) == 12) {
    return reinterpret<value>(padded<T>{cell, 0});
  } else {
    return reinterpret<value>(detail::u128{as_word(cell)});
  }
}

/// Zeroes the padding in the bytes of a `T`, where the host's compiler can tell which that is.
template <class T>
void clear_padding([[maybe_unused]] void* object) {
#if !CUSMITH_SM && __has_builtin(__builtin_clear_padding)
  if constexpr (__is_class(T) && __is_trivially_copyable(T)) {
    asm volatile("" : : "r"(object) : "memory");
    __builtin_clear_padding(static_cast<T*>(object));
    asm volatile("" : : "r"(object) : "memory");
  }
#endif
}

template <class T>
value significant_bits() {
  alignas(16) value ones{~0ULL, ~0ULL};
  clear_padding<T>(&ones);
  return ones;
}

constexpr bool has_wide_cells = CUSMITH_HAS_WIDE_ATOMICS;

CUSMITH_DEVICE unsigned int thread_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

CUSMITH_DEVICE unsigned int threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }

CUSMITH_DEVICE unsigned char* staging() {
  extern __shared__ __align__(16) unsigned char cusmith_staged_cells[];
  return cusmith_staged_cells;
}

CUSMITH_DEVICE void stage(unsigned char* to, const unsigned char* from, unsigned int bytes) {
  __syncthreads();
  CUSMITH_NO_UNROLL
  for (unsigned int i = thread_in_block(); i < bytes; i += threads_in_block()) to[i] = from[i];
  __syncthreads();
}

template <class Function>
CUSMITH_DEVICE void for_each_step(const job& work, Function function) {
  CUSMITH_NO_UNROLL
  for (unsigned int i = blockIdx.x * threads_in_block() + thread_in_block(); i < work.step_count;
       i += gridDim.x * threads_in_block()) {
    if (work.steps[i].how != form::idle) function(i);
  }
}

/// The barrier of all blocks that reach the cells in shared memory.
CUSMITH_DEVICE void sync_updaters([[maybe_unused]] const job& work) {
#if CUSMITH_HAS_CLUSTERS
  if (work.where == place::cluster) {
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
  }
#endif
}

/// The cells, by a pointer whose address space the compiler can't tell.
CUSMITH_DEVICE void* generic_cells(const job& work, bool staged) {
#if CUSMITH_HAS_CLUSTERS
  if (work.where == place::cluster) return __cluster_map_shared_rank(staging(), 0);
#endif
  return staged ? staging() : work.memory;
}

/// `Call::run<Generic>(cells, work, i)` makes step i. It is compiled once for each kind of pointer.
template <class Call>
__global__ void run_steps(job work) {
  using cell = typename Call::cell_type;
  if constexpr (!Call::wide || has_wide_cells) {
    if constexpr (Call::can_privatize) {
      if (work.storage_bytes != 0) return Call::run_privatized(work);
    }
    const bool staged = work.where != place::global && work.where != place::generic_global;
    if (staged && blockIdx.x == 0) stage(staging(), work.memory, work.bytes);
    sync_updaters(work);
    auto* const anywhere = static_cast<cell*>(generic_cells(work, staged));
    for_each_step(work, [&](unsigned int i) {
      if (work.where == place::global && work.steps[i].how < form::row) {
        work.results[i] = Call::template run<false>(reinterpret_cast<cell*>(work.memory), work, i);
      } else if (work.where == place::shared && !Call::can_privatize) {
        work.results[i] = Call::template run<false>(reinterpret_cast<cell*>(staging()), work, i);
      } else {
        work.results[i] = Call::template run<true>(anywhere, work, i);
      }
    });
    sync_updaters(work);
    if (staged && blockIdx.x == 0) stage(work.memory, staging(), work.bytes);
  }
}

template <class Call>
void launch_steps(const job& work, dim3 grid, dim3 block, unsigned int shared_bytes) {
  job possible = work;
  // Code for an earlier architecture has no clusters, even on a GPU that does.
  if (work.where == place::cluster &&
      !detail::code_for{compiled_for(run_steps<Call>)}.has_clusters()) {
    possible.where = place::generic_shared;
    grid = 1;
  }
  launch_kernel(run_steps<Call>, possible, grid, block, shared_bytes);
}

inline bool has_wide_atomics(void (*kernel)(job)) {
  return detail::code_for{compiled_for(kernel)}.has_wide_atomics();
}

template <class Call>
bool has_code_for() {
  return !Call::wide || has_wide_atomics(run_steps<Call>);
}

template <class Call>
test_case case_of_steps(const char* name, const char* type, const char* operation) {
  using cell = typename Call::cell_type;
  test_case made{name, type, operation, sizeof(cell), nullptr, launch_steps<Call>};
  made.device_can = has_code_for<Call>;
  if constexpr (has_host_side) {
    made.on_host = [](const job& work, unsigned int i) {
      return Call::template run<true>(reinterpret_cast<cell*>(work.memory), work, i);
    };
  }
  return made;
}

}  // namespace cusmith::testing
