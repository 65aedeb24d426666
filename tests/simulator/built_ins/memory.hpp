// CUDA's address spaces, loads and stores with cache hints, fences and atomic functions.
#pragma once

#include <type_traits>

#include "../device.hpp"
#include "arithmetic.hpp"

namespace simulator {

template <class T>
T* in_global_memory(T* at) {
  if (space_of(at) != space::global) fault("a cache hint outside global memory");
  check_access(at, sizeof(T));
  return at;
}

template <class T, class Update>
T update(T* cell, Update result) {
  access(cell, sizeof(T));
  const T old = *cell;
  *cell = result(old);
  return old;
}

/// Keeps an argument from deciding a template's type.
template <class T>
using like = std::common_type_t<T>;

}  // namespace simulator

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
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

inline std::size_t __cvta_generic_to_global(const void* at) {
  return reinterpret_cast<std::size_t>(at);
}
inline std::size_t __cvta_generic_to_shared(const void* at) {
  return reinterpret_cast<std::size_t>(at) - simulator::shared_window();
}
inline void* __cvta_shared_to_generic(std::size_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(simulator::shared_window() + address);
}

#define SIMULATED_LOAD(name)                 \
  template <class T>                         \
  T name(const T* at) {                      \
    return *simulator::in_global_memory(at); \
  }
SIMULATED_LOAD(__ldg)
SIMULATED_LOAD(__ldca)
SIMULATED_LOAD(__ldcg)
SIMULATED_LOAD(__ldcs)
SIMULATED_LOAD(__ldlu)
SIMULATED_LOAD(__ldcv)
#undef SIMULATED_LOAD

#define SIMULATED_STORE(name)                  \
  template <class T>                           \
  void name(T* at, simulator::like<T> value) { \
    *simulator::in_global_memory(at) = value;  \
  }
SIMULATED_STORE(__stwb)
SIMULATED_STORE(__stcg)
SIMULATED_STORE(__stcs)
SIMULATED_STORE(__stwt)
#undef SIMULATED_STORE

// One thread runs at a time, so memory is always in order.
inline void __threadfence_block() {}
inline void __threadfence() {}
inline void __threadfence_system() {}
// NOLINTEND(bugprone-reserved-identifier)

#define SIMULATED_ATOMIC(name, result)                                               \
  template <class T>                                                                 \
  T name(T* cell, simulator::like<T> b) {                                            \
    return simulator::update(cell, [b]([[maybe_unused]] T a) { return T(result); }); \
  }
SIMULATED_ATOMIC(atomicAdd, a + b)
SIMULATED_ATOMIC(atomicSub, a - b)
SIMULATED_ATOMIC(atomicMin, b < a ? b : a)
SIMULATED_ATOMIC(atomicMax, b > a ? b : a)
SIMULATED_ATOMIC(atomicAnd, (a & b))
SIMULATED_ATOMIC(atomicOr, a | b)
SIMULATED_ATOMIC(atomicXor, a ^ b)
SIMULATED_ATOMIC(atomicInc, a >= b ? 0 : a + 1)
SIMULATED_ATOMIC(atomicDec, a == 0 || a > b ? b : a - 1)
SIMULATED_ATOMIC(atomicExch, b)
#undef SIMULATED_ATOMIC

template <class T>
T atomicCAS(T* cell, simulator::like<T> expected, simulator::like<T> desired) {
  return simulator::update(cell, [=](T old) { return old == expected ? desired : old; });
}

/// In global memory it flushes subnormals.
inline float atomicAdd(float* cell, float term) {
  return simulator::update(cell, [=](float old) {
    return __isGlobal(cell) ? __uint_as_float(simulated_result("add.f32", __float_as_uint(old),
                                                               __float_as_uint(term)))
                            : old + term;
  });
}
