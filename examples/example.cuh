// The plumbing that the examples share.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace example {

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// Exits with 77, which CTest reports as skipped, if there is no GPU.
inline void require_gpu() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) return;
  std::puts("no GPU to run on");
  std::exit(77);
}

/// The memory lasts until the program ends.
template <class T>
T* to_device(const std::vector<T>& values) {
  void* copy = nullptr;
  require(cudaMalloc(&copy, values.size() * sizeof(T)));
  require(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return static_cast<T*>(copy);
}

template <class T>
std::vector<T> to_host(const T* values, std::size_t count) {
  require(cudaGetLastError());
  std::vector<T> copy(count);
  require(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

inline int report(const char* what, bool right) {
  std::printf("%s: %s\n", what, right ? "right" : "WRONG");
  return right ? 0 : 1;
}

}  // namespace example
