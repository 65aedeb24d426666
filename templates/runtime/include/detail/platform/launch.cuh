// The host's side of a launch, where CUDA's runtime would disturb its caller.
#pragma once

#include <cuda_runtime.h>

#include "base.cuh"

/// Returns from the enclosing function with any error of a CUDA call.
#define CUSMITH_TRY(...)                                                                   \
  do {                                                                                     \
    if (const cudaError_t failure = (__VA_ARGS__); failure != cudaSuccess) return failure; \
  } while (false)

namespace cusmith::detail {
namespace {

/// Lets a kernel have `bytes` of dynamic shared memory. It asks the driver, since the runtime's
/// cudaFuncSetAttribute would erase an error that the caller has yet to read.
inline cudaError_t allow_shared_bytes(const void* kernel, u32 bytes) {
  using setter = int (*)(cudaFunction_t, int, int);
  void* set_attribute = nullptr;
#if CUDART_VERSION >= 12050
  CUSMITH_TRY(cudaGetDriverEntryPointByVersion("cuFuncSetAttribute", &set_attribute, 12000,
                                               cudaEnableDefault));
#else
  CUSMITH_TRY(cudaGetDriverEntryPoint("cuFuncSetAttribute", &set_attribute, cudaEnableDefault));
#endif
  cudaFunction_t function = nullptr;
  CUSMITH_TRY(cudaGetFuncBySymbol(&function, kernel));
  // The driver and the runtime give this attribute, and their errors, the same numbers.
  return static_cast<cudaError_t>(reinterpret_cast<setter>(set_attribute)(
      function, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)));
}

/// While it lives, this thread may allocate memory although another captures a graph in global
/// mode.
class relaxed_capture {
 public:
  relaxed_capture() { exchange(); }
  ~relaxed_capture() { exchange(); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;

 private:
  void exchange() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }

  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace
}  // namespace cusmith::detail
