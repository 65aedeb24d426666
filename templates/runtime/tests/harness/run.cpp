#include "run.hpp"

#include <cuda_runtime_api.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <iomanip>
#include <thread>

#include "device_memory.hpp"
#include "float_mode.hpp"

namespace cusmith::testing {
namespace {

constexpr unsigned int cluster_blocks = 4;

void run_on_threads(const test_case& subject, const job& work) {
  const unsigned int thread_count = work.step_count < 64 ? 1 : 4;
  std::atomic<unsigned int> ready{0};
  std::atomic<unsigned int> modes_changed{0};
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (unsigned int rank = 0; rank < thread_count; ++rank) {
    threads.emplace_back([&, rank] {
      // A custom expression is the user's own arithmetic, which follows the mode.
      if (rank % 2 == 0 && subject.expression == nullptr) set_hostile_float_mode();
      const auto mode = float_mode();
      for (++ready; ready < thread_count;) std::this_thread::yield();
      for (unsigned int i = rank; i < work.step_count; i += thread_count) {
        if (work.steps[i].how != form::idle) work.results[i] = subject.on_host(work, i);
      }
      if (float_mode() != mode) ++modes_changed;
    });
  }
  for (std::thread& thread : threads) thread.join();
  if (modes_changed != 0) FAIL("a call changed its thread's float mode");
}

}  // namespace

void require_success(cudaError_t status) {
  if (status != cudaSuccess) FAIL("CUDA: " << cudaGetErrorString(status));
}

std::ostream& operator<<(std::ostream& stream, hex shown) {
  const value halves = to_value(shown.number);
  stream << "0x" << std::hex << std::setfill('0');
  if (halves.high != 0) stream << halves.high << std::setw(16);
  return stream << halves.low << std::dec;
}

std::ostream& operator<<(std::ostream& stream, place where) {
  const char* const names[] = {"host",           "global",         "shared",
                               "generic global", "generic shared", "a cluster's shared"};
  return stream << names[static_cast<int>(where)] << " memory";
}

bits trial::cell(std::size_t index) const {
  bits number = 0;
  std::memcpy(&number, &memory[index * cell_size], cell_size);
  return number;
}

void trial::append(bits cell) {
  memory.resize(memory.size() + cell_size);
  std::memcpy(&memory[memory.size() - cell_size], &cell, cell_size);
}

std::vector<place> places(bool on_device) {
  if (!on_device) return {place::host};
  std::vector<place> all = {place::global, place::shared, place::generic_global,
                            place::generic_shared};
  int has_clusters = 0;
  require_success(cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0));
  if (has_clusters != 0) all.push_back(place::cluster);
  return all;
}

int compiled_for(void (*kernel)(job)) {
  cudaFuncAttributes compiled{};
  require_success(cudaFuncGetAttributes(&compiled, reinterpret_cast<const void*>(kernel)));
  return compiled.ptxVersion;
}

void launch_kernel(void (*kernel)(job), job work, dim3 grid, dim3 block,
                   unsigned int shared_bytes) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {grid.x, grid.y, grid.z};
  const cudaLaunchConfig_t launch{grid,    block,    shared_bytes,
                                  nullptr, &cluster, work.where == place::cluster ? 1U : 0U};
  void* arguments[] = {&work};
  require_success(cudaLaunchKernelExC(&launch, reinterpret_cast<const void*>(kernel), arguments));
}

std::vector<value> run(const test_case& subject, trial& work) {
  std::vector<value> results(work.steps.size());
  const auto bytes = static_cast<unsigned int>(work.memory.size());
  const auto step_count = static_cast<unsigned int>(work.steps.size());
  job task{work.memory.data(), bytes,      work.first, work.count,        work.steps.data(),
           results.data(),     step_count, work.where, work.storage_bytes};
  if (work.where == place::host) {
    run_on_threads(subject, task);
    return results;
  }

  static device_memory steps;
  static device_memory device_results;
  steps.reserve(step_count * sizeof(step));
  device_results.reserve(step_count * sizeof(value));
  const device_memory cells(bytes);
  task.memory = cells.upload(work.memory);
  task.steps = steps.upload(work.steps);
  task.results = device_results.upload(results);
  const bool staged = work.where == place::shared || work.where == place::generic_shared;
  const bool clustered = work.where == place::cluster;
  const dim3 grid = staged || subject.one_block ? dim3(1)
                    : clustered                 ? dim3(cluster_blocks)
                                                : work.launch.grid;
  subject.launch(task, grid, work.launch.block, staged || clustered ? bytes : work.storage_bytes);
  require_success(cudaGetLastError());
  work.memory = cells.download<unsigned char>(bytes);
  return device_results.download<value>(step_count);
}

}  // namespace cusmith::testing
