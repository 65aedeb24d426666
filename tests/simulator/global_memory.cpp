// Allocations, which start out poisoned between two guard zones; memory pools; copies and memsets.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>

#include "runtime.hpp"

namespace simulator {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t guard_bytes = 1024;

struct allocation {
  std::size_t bytes;
  unsigned char poison;
  /// False for one of a dry run.
  bool has_memory;
};

/// Never destroyed, since static objects free their device memory as the program ends.
auto& allocations = *new std::map<const unsigned char*, allocation>;

/// The starts of the host's pinned ranges.
std::set<const void*> pinned;

cudaError_t allocate(void** pointer, std::size_t bytes) {
  if (device_error() != cudaSuccess) return device_error();
  // A dry run's arrays may be larger than the device, so that every device can be tried on them.
  if (!is_dry_run() && bytes > device().memory_gib << 30) {
    return refuse(cudaErrorMemoryAllocation, "out of memory");
  }
  const std::size_t whole = (bytes / alignment + 1) * alignment + 2 * guard_bytes;
  const allocation made{bytes, next_poison(), !is_dry_run()};
  unsigned char* start = nullptr;
  if (made.has_memory) {
    start = static_cast<unsigned char*>(std::aligned_alloc(alignment, whole));
    // Pages take memory only once they are touched, so a huge array is poisoned only at its ends.
    const std::size_t poisoned = std::min<std::size_t>(whole, 32 << 20);
    std::memset(start, made.poison, poisoned);
    if (poisoned < whole) std::memset(start + whole - poisoned, made.poison, poisoned);
  } else {
    // No process has memory at these addresses.
    static std::uintptr_t unused = std::uintptr_t{1} << 60;
    start = reinterpret_cast<unsigned char*>(unused);  // NOLINT(performance-no-int-to-ptr)
    unused += whole;
  }
  *pointer = start + guard_bytes;
  allocations[start + guard_bytes] = made;
  ++recorded().allocations;
  recorded().largest_allocation = std::max(recorded().largest_allocation, bytes);
  recorded().bytes_held += static_cast<std::ptrdiff_t>(bytes);
  return cudaSuccess;
}

cudaError_t release(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  auto* const first = static_cast<unsigned char*>(pointer);
  const auto found = allocations.find(first);
  if (found == allocations.end()) return refuse(cudaErrorInvalidValue, "freeing no allocation");
  recorded().bytes_held -= static_cast<std::ptrdiff_t>(found->second.bytes);
  if (found->second.has_memory) std::free(first - guard_bytes);
  allocations.erase(found);
  return cudaSuccess;
}

cudaError_t check_pools() {
  return device().has_memory_pools ? cudaSuccess
                                   : refuse(cudaErrorNotSupported, "the device has no pools");
}

/// For the calls on a pool, which have no effect here.
cudaError_t use_pool() {
  const auto lock = enter();
  return check_unsafe_call();
}

}  // namespace

unsigned char next_poison() { return random() % 2 == 0 ? 0x7B : 0xFB; }

bool is_allocated(const void* address, std::size_t bytes) {
  const auto* const first = static_cast<const unsigned char*>(address);
  auto found = allocations.upper_bound(first);
  if (found == allocations.begin()) return false;
  --found;
  return first + bytes <= found->first + found->second.bytes;
}

const char* check_global_memory() {
  for (const auto& [first, each] : allocations) {
    if (!each.has_memory) continue;
    for (const unsigned char* const guard : {first - guard_bytes, first + each.bytes}) {
      if (guard[0] != each.poison || std::memcmp(guard, guard + 1, guard_bytes - 1) != 0) {
        return guard < first ? "a write before an allocation" : "a write past an allocation";
      }
    }
  }
  return nullptr;
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  const auto lock = enter();
  const cudaError_t status = check_unsafe_call();
  return status != cudaSuccess ? status : allocate(pointer, bytes);
}

cudaError_t cudaFree(void* pointer) {
  const auto lock = enter();
  const cudaError_t status = check_unsafe_call();
  return status != cudaSuccess ? status : release(pointer);
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  const auto lock = enter();
  if (const cudaError_t status = check_pools(); status != cudaSuccess) return status;
  if (!is_capturing(stream)) return cudaMalloc(pointer, bytes);
  // The graph keeps the address, but not the contents, from one launch to the next.
  if (const cudaError_t status = allocate(pointer, bytes); status != cudaSuccess) return status;
  when_graph_ends(stream, [memory = *pointer] { release(memory); });
  return submit(stream, [memory = *pointer, bytes] { std::memset(memory, next_poison(), bytes); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  if (pool == nullptr) return refuse(cudaErrorInvalidValue, "a null pool");
  return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const auto lock = enter();
  if (const cudaError_t status = check_pools(); status != cudaSuccess) return status;
  return is_capturing(stream) ? cudaSuccess : cudaFree(pointer);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps*) {
  static char any;
  const cudaError_t status = device().has_memory_pools ? use_pool() : check_pools();
  if (status == cudaSuccess) *pool = reinterpret_cast<cudaMemPool_t>(&any);
  return status;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return use_pool(); }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, std::size_t) { return use_pool(); }
cudaError_t cudaMemPoolDestroy(cudaMemPool_t) { return use_pool(); }

cudaError_t cudaHostRegister(void* memory, std::size_t, unsigned int) {
  const auto lock = enter();
  if (const cudaError_t status = check_unsafe_call(); status != cudaSuccess) return status;
  return pinned.insert(memory).second
             ? cudaSuccess
             : refuse(cudaErrorHostMemoryAlreadyRegistered, "pinning memory twice");
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  const auto lock = enter();
  *attributes = {};
  attributes->type = pinned.count(ptr) != 0 ? cudaMemoryTypeHost
                     : is_allocated(ptr, 1) ? cudaMemoryTypeDevice
                                            : cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned int) {
  const auto lock = enter();
  *on_device = on_host;
  return pinned.upper_bound(on_host) != pinned.begin()
             ? cudaSuccess
             : refuse(cudaErrorInvalidValue, "memory that isn't pinned");
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t count, cudaStream_t stream) {
  const auto lock = enter();
  if (count == 0) return cudaSuccess;
  if (!is_allocated(to, count)) return refuse(cudaErrorInvalidValue, "a memset out of bounds");
  ++recorded().memsets;
  recorded().memset_bytes += count;
  return submit(stream, [=] { std::memset(to, byte, count); });
}

cudaError_t cudaMemset(void* to, int byte, std::size_t count) {
  return cudaMemsetAsync(to, byte, count, nullptr);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const auto lock = enter();
  if (count == 0) return device_error();
  const bool within = kind == cudaMemcpyDeviceToDevice;
  if (((within || kind == cudaMemcpyHostToDevice) && !is_allocated(to, count)) ||
      ((within || kind == cudaMemcpyDeviceToHost) && !is_allocated(from, count))) {
    return refuse(cudaErrorInvalidValue, "a copy out of bounds");
  }
  return submit(stream, [=] { std::memcpy(to, from, count); });
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t count, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, count, kind, nullptr);
}
