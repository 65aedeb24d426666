// For the host's cases on a target with no CUDA: what their kernels refer to, though none runs.
#include <cuda_runtime_api.h>

#include <cstdlib>

#include "device.hpp"

namespace cusmith::testing {
alignas(16) thread_local unsigned char cusmith_staged_cells[16];
}

int simulator::barrier(bool, bool) { std::abort(); }

cudaError_t cudaMalloc(void**, std::size_t) { return cudaErrorNoDevice; }
cudaError_t cudaFree(void*) { return cudaErrorNoDevice; }
cudaError_t cudaMemcpy(void*, const void*, std::size_t, cudaMemcpyKind) {
  return cudaErrorNoDevice;
}
cudaError_t cudaGetLastError() { return cudaErrorNoDevice; }
cudaError_t cudaDeviceGetAttribute(int*, cudaDeviceAttr, int) { return cudaErrorNoDevice; }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*) { return cudaErrorNoDevice; }
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**) {
  return cudaErrorNoDevice;
}
const char* cudaGetErrorString(cudaError_t) { return "no device"; }
