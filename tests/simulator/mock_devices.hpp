// What a test can ask of the simulator: which GPU to be, and what the host has asked of it.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <string_view>
#include <vector>

namespace simulator {

struct mock_device {
  const char* name;
  /// 90 for sm_90.
  int sm;
  int multiprocessors;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
  /// The most that a block can opt in to.
  int shared_kib;
  int l2_kib;
  std::size_t memory_gib;
  bool has_memory_pools = true;
  /// What each kernel is taken to declare. A plain C++ compiler doesn't tell the real amount.
  int static_shared_bytes = 0;
};

const std::vector<mock_device>& mock_devices();
const mock_device& mock_device_named(std::string_view name);

struct launch_record {
  const void* kernel;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
};

/// The host's requests since the last `reset`.
struct requests {
  std::vector<launch_record> launches;
  /// A measure of the kernels' work: each thread's atomics, exchanges and barriers, and its end.
  std::size_t steps = 0;
  std::size_t memsets = 0;
  std::size_t memset_bytes = 0;
  std::size_t allocations = 0;
  std::size_t largest_allocation = 0;
  /// Allocated and not freed.
  std::ptrdiff_t bytes_held = 0;
};

requests& recorded();

enum class mode {
  run,
  /// Launches and memsets are checked and recorded, but not run. Allocations are only addresses.
  dry_run,
};

/// Becomes `device`, and forgets all errors and requests. Allocations stay.
void reset(const mock_device& device, mode how = mode::run);

/// The same for the device that SIMULATOR_DEVICE names, or else "tiny".
void reset();

}  // namespace simulator
