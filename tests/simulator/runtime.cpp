// The simulated device's memory, and the calls of the CUDA runtime that the harness makes.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "device.hpp"
#include "harness/cases.hpp"

constexpr std::size_t most_shared_bytes = 48 << 10;

namespace cusmith::testing {
alignas(16) thread_local unsigned char cusmith_staged_cells[most_shared_bytes];
}

namespace {

using cusmith::testing::cusmith_staged_cells;
using cusmith::testing::job;

/// Around each allocation, so that a stray address is still known for a global one.
constexpr std::size_t margin = 256;

std::map<const unsigned char*, std::size_t> allocations;
std::size_t shared_bytes;
bool in_cluster;
const char* last_failure;

const std::pair<const unsigned char* const, std::size_t>* allocation_near(const void* address) {
  const auto* const byte = static_cast<const unsigned char*>(address);
  auto found = allocations.upper_bound(byte + margin);
  if (found == allocations.begin()) return nullptr;
  --found;
  return byte < found->first + found->second + margin ? &*found : nullptr;
}

}  // namespace

namespace simulator {

space space_of(const void* address) {
  if (allocation_near(address) != nullptr) return space::global;
  if (is_on_a_stack(address)) return space::local;
  return in_cluster && blockIdx.x != 0 ? space::other_block : space::shared;
}

void access(const void* address, std::size_t bytes) {
  const auto* const first = static_cast<const unsigned char*>(address);
  if (reinterpret_cast<std::uintptr_t>(address) % bytes != 0) fault("a misaligned atomic");
  if (is_on_a_stack(address)) fault("an atomic in local memory");
  if (const auto* const near = allocation_near(address)) {
    if (first < near->first || first + bytes > near->first + near->second) {
      fault("an atomic outside its allocation");
    }
  } else if (first + bytes > cusmith_staged_cells + shared_bytes &&
             first < cusmith_staged_cells + most_shared_bytes) {
    fault("an atomic past the block's dynamic shared memory");
  }
  yield();
}

}  // namespace simulator

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  auto* const start =
      static_cast<unsigned char*>(std::aligned_alloc(margin, (bytes / margin + 3) * margin));
  allocations[start + margin] = bytes;
  *pointer = start + margin;
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  std::free(static_cast<unsigned char*>(pointer) - margin);
  allocations.erase(static_cast<unsigned char*>(pointer));
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind) {
  if (count != 0) std::memcpy(to, from, count);
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  struct call {
    void (*kernel)(job);
    job work;
  } launch{reinterpret_cast<void (*)(job)>(const_cast<void*>(func)), *static_cast<job*>(args[0])};
  const auto run = [](void* what) {
    static_cast<call*>(what)->kernel(static_cast<call*>(what)->work);
  };
  gridDim = config->gridDim;
  blockDim = config->blockDim;
  shared_bytes = config->dynamicSmemBytes;
  in_cluster = config->numAttrs != 0;
  std::memset(cusmith_staged_cells, 0xA5, most_shared_bytes);
  last_failure = shared_bytes > most_shared_bytes ? "too much shared memory"
                                                  : simulator::run_grid(run, &launch, in_cluster);
  return cudaGetLastError();
}

cudaError_t cudaGetLastError() {
  return last_failure == nullptr ? cudaSuccess : cudaErrorLaunchFailure;
}

const char* cudaGetErrorString(cudaError_t) { return last_failure; }

/// Only clusters are asked for.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int) {
  *value = attr == cudaDevAttrClusterLaunch ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void*) {
  attr->ptxVersion = 90;
  return cudaSuccess;
}
