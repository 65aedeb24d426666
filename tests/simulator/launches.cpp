// Kernels' attributes and launches, refused where the mock device would refuse them.
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <string_view>

#include "runtime.hpp"

namespace simulator {
namespace {

/// What each kernel has opted in to, on each device.
std::map<std::pair<std::string_view, const void*>, int> opted_in;

int most_dynamic_bytes(const void* kernel) {
  const auto found = opted_in.find({device().name, kernel});
  return found != opted_in.end() ? found->second : (48 << 10) - device().static_shared_bytes;
}

bool has_attribute(const cudaLaunchConfig_t& config, cudaLaunchAttributeID id) {
  return std::any_of(config.attrs, config.attrs + config.numAttrs,
                     [id](const cudaLaunchAttribute& each) { return each.id == id; });
}

cudaError_t check(const cudaLaunchConfig_t& config, const void* kernel) {
  const dim3 grid = config.gridDim;
  const dim3 block = config.blockDim;
  const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
  if (threads == 0 || threads > 1024 || block.z > 64) {
    return refuse(cudaErrorInvalidConfiguration, "an invalid size of block");
  }
  if (grid.x - 1 >= 0x7FFFFFFF || grid.y - 1 >= 0xFFFF || grid.z - 1 >= 0xFFFF) {
    return refuse(cudaErrorInvalidConfiguration, "an invalid size of grid");
  }
  if (config.dynamicSmemBytes > static_cast<std::size_t>(most_dynamic_bytes(kernel))) {
    return refuse(cudaErrorInvalidValue, "more shared memory than the kernel has opted in to");
  }
  if (device().sm < 90 && has_attribute(config, cudaLaunchAttributeClusterDimension)) {
    return refuse(cudaErrorNotSupported, "a cluster before sm_90");
  }
  if (has_attribute(config, cudaLaunchAttributeCooperative)) {
    return refuse(cudaErrorNotSupported, "the simulator runs one block at a time");
  }
  return cudaSuccess;
}

/// The driver's cuFuncSetAttribute, which leaves the runtime's last error alone.
int set_attribute(const void* kernel, int attribute, int value) {
  const auto lock = enter();
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value < 0 || value + device().static_shared_bytes > device().shared_kib << 10) {
    return cudaErrorInvalidValue;
  }
  opted_in[{device().name, kernel}] = value;
  return cudaSuccess;
}

}  // namespace

cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel,
                   const bound_kernel* bound) {
  const auto lock = enter();
  const std::shared_ptr<const bound_kernel> owned(bound);
  const launch_record made{kernel, config.gridDim, config.blockDim, config.dynamicSmemBytes};
  static const bool traces = number_from_environment("SIMULATOR_TRACE") != 0;
  if (traces) {
    std::fprintf(stderr, "kernel %p: %u x %u blocks of %u, %zu shared bytes\n", kernel, made.grid.x,
                 made.grid.y, made.block.x, made.shared_bytes);
  }
  if (const cudaError_t status = check(config, kernel); status != cudaSuccess) return status;
  recorded().launches.push_back(made);
  const bool one_cluster = has_attribute(config, cudaLaunchAttributeClusterDimension);
  const bool overlaps = has_attribute(config, cudaLaunchAttributeProgrammaticStreamSerialization);
  return submit(config.stream, [=] {
    gridDim = made.grid;
    blockDim = made.block;
    begin_shared_memory(made.shared_bytes, one_cluster);
    const char* failure = run_grid(*owned, one_cluster, overlaps);
    if (failure == nullptr) failure = check_global_memory();
    if (failure == nullptr) return;
    std::fprintf(stderr, "kernel %p: %s\n", kernel, failure);
    fail_device(failure);
  });
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  const auto lock = enter();
  *attr = {};
  attr->ptxVersion = attr->binaryVersion = std::min(device().sm, SIMULATED_SM);
  attr->maxThreadsPerBlock = 1024;
  attr->numRegs = 32;
  attr->sharedSizeBytes = device().static_shared_bytes;
  attr->maxDynamicSharedSizeBytes = most_dynamic_bytes(func);
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  const auto lock = enter();
  clear_last_error();  // As CUDA's does.
  return set_attribute(func, attr, value) == cudaSuccess
             ? cudaSuccess
             : refuse(cudaErrorInvalidValue, "opting in to more shared memory than the device has");
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* symbol) {
  *function = static_cast<cudaFunction_t>(const_cast<void*>(symbol));
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** entry, unsigned int,
                                             unsigned long long, cudaDriverEntryPointQueryResult*) {
  if (std::string_view(symbol) != "cuFuncSetAttribute") {
    return refuse(cudaErrorNotSupported, "a call of the driver that the simulator lacks");
  }
  *entry = reinterpret_cast<void*>(set_attribute);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* func,
                                                                   int threads,
                                                                   std::size_t dynamic_bytes,
                                                                   unsigned int) {
  const auto lock = enter();
  const mock_device& gpu = device();
  const int reserved = gpu.sm >= 80 ? 1024 : 0;
  const int each = static_cast<int>(dynamic_bytes) + gpu.static_shared_bytes + reserved;
  *blocks = std::min({gpu.blocks_per_multiprocessor,
                      gpu.threads_per_multiprocessor / ((threads + 31) / 32 * 32),
                      ((gpu.shared_kib << 10) + reserved) / std::max(each, 1)});
  if (dynamic_bytes > static_cast<std::size_t>(most_dynamic_bytes(func))) *blocks = 0;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* func,
                                                          int threads, std::size_t dynamic_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, func, threads,
                                                                dynamic_bytes, 0);
}
