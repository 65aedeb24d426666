// Makes a test of a fault that runs on the host, in global memory and in shared memory.
#pragma once

#include <cusmith/all.cuh>

#include "together.cuh"

namespace cusmith::testing {

using u8 = unsigned char;
using u32 = unsigned int;

/// The memory that a check works in.
class bench {
 public:
  cusmith_FUNCTION explicit bench(u8* memory) : memory_(memory) {}

  /// Zeroed memory that starts with `bits`.
  template <class T, class Bits = u32>
  cusmith_FUNCTION T* cell(Bits bits = 0) const {
    together(256, [&](u32 i) { memory_[i] = 0; });
    alone([&] { copy(memory_, &bits, sizeof bits); });
    return reinterpret_cast<T*>(memory_);
  }

  cusmith_FUNCTION u32 word(u32 index = 0) const {
    return atomic::load(reinterpret_cast<u32*>(memory_) + index);
  }

 private:
  u8* memory_;
};

/// Runs a check in global memory, and on the device again in shared memory.
template <class Check>
struct in_each_space : routine_defaults {
  cusmith_FUNCTION static void run(probe test) {
    Check::run(test, bench(test.scratch));
#if cusmith_SM
    __shared__ aligned_buffer<u8, 256> memory;
    Check::run(test, bench(memory.data()));
#endif
  }
};

}  // namespace cusmith::testing

#define KNOWN_FAULT(name, title)                                    \
  struct name {                                                     \
    cusmith_FUNCTION static void run(probe test, bench on);         \
  };                                                                \
  CUSMITH_ROUTINE_CASE("known fault: " title, in_each_space<name>); \
  cusmith_FUNCTION void name::run(probe test, bench on)
