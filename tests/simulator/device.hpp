// A GPU as far as device code can tell: fibers as its threads, in random order.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>

// Those of the thread that is running.
inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;

// The headers call these where the device has PTX.
inline unsigned int simulated_lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}

/// What the float instruction `ptx` stores in a word of global memory.
std::uint32_t simulated_result(const char* ptx, std::uint32_t old, std::uint32_t operand);

/// A vector instruction, which leaves the old words in `operands`.
void simulated_vector(const char* ptx, void* cell, std::uint32_t* operands, std::size_t bytes);

/// The block's dynamic shared memory.
unsigned char* simulated_dynamic_memory();
std::uint32_t simulated_dynamic_bytes();

namespace simulator {

/// What the lanes of one exchange gave.
struct offers {
  unsigned int lanes;
  std::uint64_t values[32];
};

/// Waits for all of `lanes` that haven't exited to come with the same `kind` and `lanes`.
const offers& exchange(const char* kind, unsigned int lanes, std::uint64_t value);

inline unsigned int lanes_with(const offers& all, std::uint64_t value) {
  unsigned int found = 0;
  for (int lane = 0; lane < 32; ++lane) found |= (all.values[lane] == value ? 1U : 0U) << lane;
  return found & all.lanes;
}

/// Lanes that are at this call, by the same chain of calls: often all of them, but not always.
unsigned int active_lanes();

/// The barrier of the block or the cluster. Gives the number of threads that voted.
int barrier(bool whole_cluster, bool vote);

void wait_for_previous_kernel();

/// Lets other threads run.
void yield();

/// Ends the launch with an error.
[[noreturn]] void fault(const char* why);

std::uint64_t random();

enum class space { global, shared, other_block, local };
space space_of(const void* address);

/// Addresses in the shared space count from here, and so fit 32 bits.
std::uintptr_t shared_window();

/// Faults unless an access is aligned, and within an allocation or the block's shared memory.
void check_access(const void* address, std::size_t bytes);

/// Comes before each atomic access: checks it, and lets other threads run.
inline void access(const void* address, std::size_t bytes) {
  check_access(address, bytes);
  yield();
}

}  // namespace simulator
