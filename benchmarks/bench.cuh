// What the benchmarks share: device arrays, the stopwatch, and the index patterns.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

constexpr unsigned int block_size = 256;

/// Stops the run if a CUDA call failed, or a contender's result is wrong.
void require(cudaError_t status);
void require(bool holds, const std::string& what);

template <class T>
class device_array {
 public:
  explicit device_array(std::size_t count) : count_(count) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, bytes()));
    memory_.reset(memory);
    clear();
  }
  explicit device_array(const std::vector<T>& from) : device_array(from.size()) {
    require(cudaMemcpy(data(), from.data(), bytes(), cudaMemcpyHostToDevice));
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t bytes() const { return count_ * sizeof(T); }
  void clear() const { require(cudaMemsetAsync(data(), 0, bytes())); }

  std::vector<T> to_host() const {
    std::vector<T> copy(count_);
    require(cudaMemcpy(copy.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return copy;
  }

 private:
  std::size_t count_;
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

template <class Function>
__global__ void for_each_kernel(std::size_t count, Function function) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) function(i);
}

template <class Function>
void for_each(std::size_t count, Function function) {
  for_each_kernel<<<(count + block_size - 1) / block_size, block_size>>>(count, function);
}

__host__ __device__ inline unsigned int hashed(std::size_t i) {
  unsigned long long x = (i + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 31) * 0xBF58476D1CE4E5B9;
  return static_cast<unsigned int>(x >> 32);
}

/// In (-1, 1).
__host__ __device__ inline float uniform(std::size_t i) {
  return static_cast<float>(hashed(i) >> 8 | 1) * 0x1p-23F - 1;
}

bool same_bytes(const void* a, const void* b, std::size_t bytes);

struct contender {
  std::string name;
  std::function<void()> launch;
};

/// Times the contenders in turn, each after `reset`, and prints a CSV row for each.
void race(const std::string& cell, const std::string& pattern, const std::function<void()>& reset,
          const std::vector<contender>& contenders);

/// Whether the command line asks for this cell.
bool selected(const std::string& cell);

struct pattern {
  std::string name;
  unsigned int updates;
  /// The range that the indices lie in.
  unsigned int cells;
  device_array<unsigned int> indices;
  /// The first `checked` updates, sorted by cell, and where each cell's begin.
  unsigned int checked;
  device_array<unsigned int> sorted;
  device_array<unsigned int> starts;
};

/// The six standard patterns, and after them those that only reducers are run on.
const std::vector<pattern>& patterns();
constexpr std::size_t standard_patterns = 6;
const pattern& pattern_named(const char* name);

/// Adds a function to those that main runs.
bool add_suite(void (*suite)());

}  // namespace bench
