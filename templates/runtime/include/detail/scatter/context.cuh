// The device that a call runs on, and how kernels are launched there.
#pragma once

#include <cuda_runtime.h>

#include "tuning.cuh"

#ifndef CUSMITH_TRY
/// Returns from the enclosing function with any error of a CUDA call.
#define CUSMITH_TRY(...)                                                                   \
  do {                                                                                     \
    if (const cudaError_t failure = (__VA_ARGS__); failure != cudaSuccess) return failure; \
  } while (false)
#endif

namespace cusmith::detail::scattering {

template <class T>
CUSMITH_FUNCTION constexpr T divide_up(T n, same<T> unit) {
  return n / unit + (n % unit != 0 ? 1 : 0);
}

/// The largest power of two up to `n`, or 1.
inline u64 power_of_two_up_to(u64 n) {
  u64 power = 1;
  while (power <= n / 2) power *= 2;
  return power;
}

struct launch_shape {
  dim3 blocks;
  u32 threads;
  size_t shared_bytes = 0;
};

struct context {
  /// Reads the attributes of the current device.
  cudaError_t open() {
    int processors = 0;
    int shared = 0;
    int l2 = 0;
    CUSMITH_TRY(cudaGetDevice(&device));
    CUSMITH_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
    CUSMITH_TRY(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    CUSMITH_TRY(cudaDeviceGetAttribute(&l2, cudaDevAttrL2CacheSize, device));
    l2_bytes = static_cast<u32>(l2);
    multiprocessors = static_cast<u32>(processors);
    shared_limit = static_cast<u32>(shared) - static_shared_bytes;
    shared_bytes = smaller(shared_limit, tuned.most_shared_bytes);
    return cudaSuccess;
  }

  /// Gives this launch's own error, where cudaGetLastError might give an older one.
  template <class... Parameters>
  cudaError_t launch(void (*kernel)(Parameters...), launch_shape shape,
                     same<Parameters>... arguments) const {
    const auto* const entry = reinterpret_cast<const void*>(kernel);
    if (shape.shared_bytes > shared_bytes_without_asking - static_shared_bytes) {
      // Always the same amount, as other host threads may be launching the same kernel.
      CUSMITH_TRY(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       static_cast<int>(shared_limit)));
    }
    const cudaLaunchConfig_t how{shape.blocks, shape.threads, shape.shared_bytes, stream, {}, 0};
    return cudaLaunchKernelEx(&how, kernel, arguments...);
  }

  /// Enough blocks to give each `share` of the `work`, but no more than keep the device busy.
  u32 blocks_for(u64 work, u64 share, u32 per_multiprocessor = 1) const {
    const u64 most = u64{multiprocessors} * per_multiprocessor;
    return static_cast<u32>(larger(smaller(divide_up(work, share), most), 1));
  }

  /// Whether a table is likely to stay in the L2 cache while the input streams past.
  bool stays_cached(u64 bytes) const { return bytes <= l2_bytes / 3 * 2; }

  /// What a kernel may declare beside its dynamic shared memory.
  static constexpr u32 static_shared_bytes = 256;
  static constexpr u32 shared_bytes_without_asking = 48 << 10;

  cudaStream_t stream = nullptr;
  tuning tuned;
  int device = 0;
  u32 multiprocessors = 0;
  u32 l2_bytes = 0;
  u32 shared_limit = 0;
  /// The dynamic shared memory that a block is to use at most.
  u32 shared_bytes = 0;
};

}  // namespace cusmith::detail::scattering
