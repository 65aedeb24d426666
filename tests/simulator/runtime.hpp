// What the parts of the simulated CUDA runtime need of each other.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <mutex>

#include "built_ins/launch.hpp"
#include "device.hpp"
#include "mock_devices.hpp"

namespace simulator {

// mock_devices.cpp

const mock_device& device();
bool is_dry_run();
std::uint64_t number_from_environment(const char* name);

// errors.cpp

/// Held during each call of the runtime, which several host threads may make.
std::unique_lock<std::recursive_mutex> enter();

/// Makes `error` the calling thread's last one, and gives it.
cudaError_t refuse(cudaError_t error, const char* why);

/// Records a kernel's fault. As on a GPU, every later call then fails.
void fail_device(const char* why);
cudaError_t device_error();

void clear_last_error();
void clear_all_errors();

/// Prints the running thread, and how to see its chain of calls.
void show_calls();

// threads.cpp

/// Gives the reason if the kernel failed, or null. One that `overlaps` the kernel before it must
/// wait for that in every thread.
const char* run_grid(const bound_kernel& kernel, bool one_cluster, bool overlaps);

/// Faults if the running thread has yet to wait for the kernel before.
void check_has_waited();

bool is_in_a_kernel();
bool is_on_a_stack(const void* address);

// global_memory.cpp

/// A byte whose repeats are large numbers of any type, of either sign in turn.
unsigned char next_poison();

/// Whether the bytes lie in one allocation.
bool is_allocated(const void* address, std::size_t bytes);

/// Gives the reason if a byte next to an allocation has changed, or null.
const char* check_global_memory();

// shared_memory.cpp

void begin_shared_memory(std::size_t dynamic_bytes, bool one_cluster);
void clear_shared_memory();
const char* check_shared_memory();

// streams.cpp

/// Does `work` now, or adds it to the graph that `stream` is capturing.
cudaError_t submit(cudaStream_t stream, const std::function<void()>& work);

bool is_capturing(cudaStream_t stream);

/// Has the graph that `stream` is capturing call `release` when it is gone.
void when_graph_ends(cudaStream_t stream, const std::function<void()>& release);

/// Refuses a call that CUDA forbids during some captures, and spoils those.
cudaError_t check_unsafe_call();

}  // namespace simulator
