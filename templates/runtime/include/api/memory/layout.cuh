// What every shared-memory layout has. A layout's header adds its regions' names and types.
#pragma once

#include "shared.cuh"

// Without the runtime's header, as under NVRTC, a layout has all but `prepare`.
#if !defined(__CUDACC_RTC__) && __has_include(<cuda_runtime_api.h>)
#include <cuda_runtime_api.h>
#endif

namespace cusmith::detail {

struct region {
  size_t count;
  size_t element_size;
  size_t alignment;
};

/// Regions in their given order, from the first multiple of `Align` in dynamic shared memory.
template <int Regions, size_t Align>
class layout {
 public:
  /// The dynamic shared memory to launch with. If the size overflows, it is one that can't launch.
  CUSMITH_FUNCTION constexpr size_t bytes() const { return bytes_; }

#if !defined(__CUDACC_RTC__) && __has_include(<cuda_runtime_api.h>)
  /// Lets `kernel` launch with `bytes()` on the current device, beside its static shared memory.
  /// Gives cudaErrorInvalidValue if that can't fit.
  template <class Kernel>
  cudaError_t prepare(Kernel* kernel) const {
    if (bytes_ == overflow) return cudaErrorInvalidValue;
    const auto* const function = reinterpret_cast<const void*>(kernel);
    cudaFuncAttributes attributes{};
    cudaError_t status = cudaFuncGetAttributes(&attributes, function);
    if (status != cudaSuccess) return status;
    if (bytes_ <= static_cast<size_t>(attributes.maxDynamicSharedSizeBytes)) return cudaSuccess;

    int device = 0;
    int limit = 0;
    status = cudaGetDevice(&device);
    if (status != cudaSuccess) return status;
    status = cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    if (status != cudaSuccess) return status;
    const int room = limit - static_cast<int>(attributes.sharedSizeBytes);
    if (static_cast<int>(bytes_) > room) return cudaErrorInvalidValue;
    // All the room, so that no other layout or host thread can lower it. It is only a permission:
    // a launch takes what it asks for.
    return cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, room);
  }
#endif

 protected:
  CUSMITH_FUNCTION constexpr explicit layout(const region (&regions)[Regions]) {
    size_t end = 0;
    for (int i = 0; i < Regions; ++i) {
      const size_t offset = round_up(end, regions[i].alignment);
      const size_t count = smaller(regions[i].count, overflow);
      offsets_[i] = static_cast<u32>(offset);
      counts_[i] = static_cast<u32>(count);
      end = smaller(offset + count * regions[i].element_size, overflow);
    }
    // Whole words, through which atomics reach bytes, and room to align the start.
    const size_t slack = larger(Align, dynamic_alignment) - dynamic_alignment;
    bytes_ = static_cast<u32>(smaller(round_up(end, 4) + slack, overflow));
  }

  CUSMITH_FUNCTION constexpr size_t region_offset(int index) const { return offsets_[index]; }
  CUSMITH_FUNCTION constexpr size_t region_count(int index) const { return counts_[index]; }

#ifdef __CUDACC__
  template <class T>
  CUSMITH_DEVICE T* region_data(int index) const {
    CUSMITH_ENSURE(bytes_ <= dynamic_bytes(),
                   "the launch has too little dynamic shared memory for the layout");
    return reinterpret_cast<T*>(dynamic_memory() + dynamic_padding<Align>() + offsets_[index]);
  }

  template <class T, class Element>
  CUSMITH_DEVICE T& region_element(int index, Element given) const {
    static_assert(!is_floating<Element>, "an index can't be a float");
    const size_t element = given;
    CUSMITH_REQUIRE(element < counts_[index], "a region's index is out of bounds");
    return region_data<T>(index)[element];
  }
#endif

 private:
  static constexpr size_t overflow = 0x7FFFFFFF;

  u32 offsets_[Regions] = {};
  u32 counts_[Regions] = {};
  u32 bytes_ = 0;
};

}  // namespace cusmith::detail
