// What a device can share with the CPU. For host code; it needs the CUDA runtime.
#pragma once

#ifndef __CUDACC_RTC__

#include <cuda_runtime_api.h>

namespace cusmith {

/// Whether the device's updates of pinned host memory, at `scope::system`, are atomic with the
/// CPU's. Over PCIe they are not. False too if CUDA can't tell, as for a device that doesn't exist.
inline bool has_native_host_atomics(int device) {
  int supported = 0;
  const cudaError_t status =
      cudaDeviceGetAttribute(&supported, cudaDevAttrHostNativeAtomicSupported, device);
  return status == cudaSuccess && supported != 0;
}

}  // namespace cusmith

#endif
