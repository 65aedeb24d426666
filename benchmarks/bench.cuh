// What the benchmarks share: device arrays, repeatable random numbers and the stopwatch.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

// The 16-byte atomics and the vector adds need sm_90. The list starts with the oldest architecture.
#ifdef __NVCC__
#define BENCH_FIRST_OF(first, ...) first
#define BENCH_OLDEST_OF(...) BENCH_FIRST_OF(__VA_ARGS__, 0)
#define BENCH_SM90 (BENCH_OLDEST_OF(__CUDA_ARCH_LIST__) >= 900 && CUDART_VERSION >= 12030)
#else
#define BENCH_SM90 0
#endif

namespace bench {

constexpr unsigned int block_size = 256;

/// Ends the suite, and fails the run, if a CUDA call failed, or a contender's result is wrong.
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
  std::size_t size() const { return count_; }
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

int multiprocessors();

/// Ours is named "cusmith". Other names that start so are further ways of ours, and not peers.
struct contender {
  std::string name;
  std::function<void()> launch;
};

/// Device memory that starts on a multiple of 16 bytes.
struct input {
  const void* data;
  std::size_t bytes;
};

/// The contender "read", which only reads up to four inputs once: the limit for all the others.
contender reading(const std::vector<input>& inputs);

/// The microseconds of each launch of each contender. They take turns, each after `reset`.
std::vector<std::vector<float>> time_in_turns(const std::function<void()>& reset,
                                              const std::vector<contender>& contenders);

/// The first lines of the CSV, and a line of it. Each further column starts with its comma.
void print_heading(const std::string& more_columns = "");
void print_times(const std::string& work, const std::string& pattern, const std::string& name,
                 std::vector<float> times, const std::string& more_columns = "");

/// Leaves a line that the report shows.
void print_failure(const std::string& what);

/// Times the contenders in turn, each after `reset`, and prints a line of CSV for each. Given
/// `right`, it first runs each of them but the read, and asks whether the result is right.
void race(const std::string& work, const std::string& pattern, const std::function<void()>& reset,
          const std::vector<contender>& contenders, const std::function<bool()>& right = {});

/// Whether the command line asks for this work.
bool selected(const std::string& work);

/// Adds a function to those that main runs.
bool add_suite(void (*suite)());

}  // namespace bench
