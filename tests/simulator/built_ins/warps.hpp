// CUDA's barriers, votes and shuffles.
#pragma once

#include <cstring>

#include "../device.hpp"

namespace simulator {

template <class T>
std::uint64_t bits_of(T value) {
  static_assert(sizeof(T) <= 8);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

/// A lane that takes no part gives any value.
template <class T>
T shuffle(const char* kind, unsigned int lanes, T value, unsigned int source) {
  const offers& all = exchange(kind, lanes, bits_of(value));
  const std::uint64_t bits = (all.lanes >> source & 1) != 0 ? all.values[source] : random();
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class T, class Combine>
T reduce(const char* kind, unsigned int lanes, T value, Combine combine) {
  static_assert(sizeof(T) == 4, "the device reduces only 32-bit integers");
  const offers& all = exchange(kind, lanes, bits_of(value));
  for (unsigned int rest = all.lanes & ~(1U << simulated_lane()); rest != 0; rest &= rest - 1) {
    value = combine(value, static_cast<T>(all.values[__builtin_ctz(rest)]));
  }
  return value;
}

}  // namespace simulator

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
inline constexpr int warpSize = 32;

inline void __syncthreads() { simulator::barrier(false, false); }
inline int __syncthreads_count(int vote) { return simulator::barrier(false, vote != 0); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0 ? 1 : 0; }
inline int __syncthreads_and(int vote) {
  return __syncthreads_count(vote == 0 ? 1 : 0) == 0 ? 1 : 0;
}
inline void __cluster_barrier_arrive() {}
inline void __cluster_barrier_wait() { simulator::barrier(true, false); }

inline void __nanosleep(unsigned int) { simulator::yield(); }
[[noreturn]] inline void __trap() { simulator::fault("a trap"); }

inline unsigned int __activemask() { return simulator::active_lanes(); }

inline void __syncwarp(unsigned int lanes = ~0U) { simulator::exchange("syncwarp", lanes, 0); }

inline unsigned int __ballot_sync(unsigned int lanes, int vote) {
  return simulator::lanes_with(simulator::exchange("vote", lanes, vote != 0 ? 1 : 0), 1);
}

inline bool __any_sync(unsigned int lanes, int vote) { return __ballot_sync(lanes, vote) != 0; }

inline bool __all_sync(unsigned int lanes, int vote) {
  return __ballot_sync(lanes, vote == 0 ? 1 : 0) == 0;
}

template <class T>
unsigned int __match_any_sync(unsigned int lanes, T value) {
  const std::uint64_t bits = simulator::bits_of(value);
  return simulator::lanes_with(simulator::exchange("match", lanes, bits), bits);
}

template <class T>
unsigned int __match_all_sync(unsigned int lanes, T value, int* same) {
  *same = __match_any_sync(lanes, value) == lanes ? 1 : 0;
  return *same != 0 ? lanes : 0;
}

template <class T>
T __shfl_sync(unsigned int lanes, T value, int source, int width = 32) {
  const unsigned int first = simulated_lane() & -width;
  return simulator::shuffle("shuffle", lanes, value, first + (source & (width - 1)));
}

template <class T>
T __shfl_up_sync(unsigned int lanes, T value, unsigned int distance, int width = 32) {
  const unsigned int lane = simulated_lane();
  const bool within = lane % width >= distance % 32;
  return simulator::shuffle("shuffle up", lanes, value, within ? lane - distance % 32 : lane);
}

template <class T>
T __shfl_down_sync(unsigned int lanes, T value, unsigned int distance, int width = 32) {
  const unsigned int lane = simulated_lane();
  const bool within = lane % width + distance % 32 < static_cast<unsigned int>(width);
  return simulator::shuffle("shuffle down", lanes, value, within ? lane + distance % 32 : lane);
}

template <class T>
T __shfl_xor_sync(unsigned int lanes, T value, int flipped, int width = 32) {
  const unsigned int lane = simulated_lane();
  const unsigned int source = lane ^ (flipped & 31);
  const bool within = source <= (lane | (width - 1));
  return simulator::shuffle("shuffle across", lanes, value, within ? source : lane);
}

#define SIMULATED_REDUCE(name, result)                                                 \
  template <class T>                                                                   \
  T __reduce_##name##_sync(unsigned int lanes, T value) {                              \
    return simulator::reduce(#name, lanes, value, [](T a, T b) { return T(result); }); \
  }
SIMULATED_REDUCE(add, 0U + a + b)
SIMULATED_REDUCE(min, b < a ? b : a)
SIMULATED_REDUCE(max, b > a ? b : a)
SIMULATED_REDUCE(and, (a & b))
SIMULATED_REDUCE(or, a | b)
SIMULATED_REDUCE(xor, a ^ b)
#undef SIMULATED_REDUCE
// NOLINTEND(bugprone-reserved-identifier)
