// Cases that hold their own expectations. A routine is a struct with `run(probe)`, which every
// thread of one block calls, or one host thread.
#pragma once

#include "steps.cuh"

namespace cusmith::testing {

struct probe {
  /// Zeroed global memory, with no byte after it.
  unsigned char* scratch;
  unsigned int scratch_bytes;
  /// On the device: whether any expectation was met, and the line of the first that failed.
  value* outcome;

  CUSMITH_FUNCTION bool is_first_thread() const {
#if CUSMITH_HAS_WARPS
    return thread_in_block() == 0;
#else
    return true;
#endif
  }

  CUSMITH_FUNCTION void expect(bool holds, [[maybe_unused]] const char* condition,
                               [[maybe_unused]] const char* file, int line) const {
#if CUSMITH_HAS_WARPS
    if (holds) {
      atomicOr(&outcome->low, 1);
    } else {
      atomicCAS(&outcome->high, 0, line);
    }
#else
    expect_on_host(holds, condition, file, line);
#endif
  }
};

CUSMITH_FUNCTION probe probe_of(const job& work) { return {work.memory, work.bytes, work.results}; }

/// Never 0, and different for bytes that lie up to 251 apart.
CUSMITH_FUNCTION unsigned char marker(unsigned int index) {
  return static_cast<unsigned char>(index * 7 % 251 + 1);
}

/// Stops the compiler from dropping a static shared array that is only there to take room.
CUSMITH_DEVICE void keep(volatile unsigned char* array, probe test) {
  if (!test.is_first_thread()) return;
  array[test.scratch[0]] = 0;
  test.scratch[1] = array[0];
}

template <class Routine>
__global__ void run_routine(job work) {
  Routine::run(probe_of(work));
}

struct routine_defaults {
  static constexpr unsigned int scratch_bytes = 4096;
  static constexpr unsigned int shared_bytes = 0;
  static constexpr bool runs_on_host = true;
};

template <class Routine>
test_case routine_case(const char* name) {
  const auto launch = [](const job& work, dim3 grid, dim3 block, unsigned int) {
    launch_kernel(run_routine<Routine>, work, grid, block, Routine::shared_bytes);
  };
  test_case made{name, "", "", Routine::scratch_bytes, nullptr, launch};
  if constexpr (Routine::runs_on_host) {
    made.on_host = [](const job& work, unsigned int) {
      return Routine::run(probe_of(work)), value{};
    };
  }
  return made;
}

}  // namespace cusmith::testing

#define CUSMITH_EXPECT(...) test.expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CUSMITH_EXPECT_ON_HOST(...) expect_on_host((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CUSMITH_ROUTINE_CASE(name, ...) \
  CUSMITH_TEST_ADD(check_routine, routine_case<__VA_ARGS__>(name))
