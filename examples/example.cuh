// The plumbing that the examples share.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace example {

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// Exits with 77, which CTest reports as skipped, if there is no GPU. A broken one fails.
inline void require_gpu() {
  int devices = 0;
  int driver = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  const bool no_driver = cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0;
  if (status != cudaErrorNoDevice && status != cudaErrorStubLibrary && !no_driver)
    return require(status);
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

/// Sums on the CPU, in doubles, that the GPU's sums in floats must come close to.
class reference_sums {
 public:
  explicit reference_sums(std::size_t count) : sums_(count), magnitudes_(count) {}

  void add(std::size_t index, double term) {
    sums_[index] += term;
    magnitudes_[index] += std::fabs(term);
  }

  /// Rounding errors grow with the terms' magnitudes, so the tolerance is a share of those.
  bool match(const float* on_device, double tolerance = 1e-5) const {
    const std::vector<float> found = to_host(on_device, sums_.size());
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (!(std::fabs(found[i] - sums_[i]) <= tolerance * magnitudes_[i])) return false;
    }
    return true;
  }

 private:
  std::vector<double> sums_;
  std::vector<double> magnitudes_;
};

inline int report(const char* what, bool right) {
  std::printf("%s: %s\n", what, right ? "right" : "WRONG");
  return right ? 0 : 1;
}

}  // namespace example
