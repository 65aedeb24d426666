// Device memory for the harness, whose failures fail the test.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <vector>

namespace cusmith::testing {

void require_success(cudaError_t status);

class device_memory {
 public:
  explicit device_memory(std::size_t bytes = 0) { reserve(bytes); }

  /// Grows only, and then loses the contents.
  void reserve(std::size_t bytes) {
    if (bytes <= bytes_) return;
    void* fresh = nullptr;
    require_success(cudaMalloc(&fresh, bytes));
    pointer_.reset(fresh);
    bytes_ = bytes;
  }

  template <class T>
  T* as() const {
    return static_cast<T*>(pointer_.get());
  }

  template <class T>
  T* upload(const std::vector<T>& from) const {
    require_success(
        cudaMemcpy(as<T>(), from.data(), from.size() * sizeof(T), cudaMemcpyHostToDevice));
    return as<T>();
  }

  template <class T>
  std::vector<T> download(std::size_t count, std::size_t first = 0) const {
    std::vector<T> copy(count);
    require_success(
        cudaMemcpy(copy.data(), as<T>() + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> pointer_{nullptr, cudaFree};
  std::size_t bytes_ = 0;
};

}  // namespace cusmith::testing
