// The stopwatch, the read, and the lines of CSV.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <stdexcept>

#include "bench.cuh"

namespace bench {
namespace {

constexpr const char* read_name = "read";
constexpr std::size_t fewest_launches = 3;
constexpr std::size_t most_launches = 11;
/// The microseconds after which a contender gets no more than the fewest launches.
constexpr float patience = 5000;
/// The microseconds after which it gets no more at all: so long a time needs no median.
constexpr float longest = 30000;

/// Holds the stream until the timed work is queued, so that no host time is measured. It gives up
/// after some milliseconds, in case the contender waits for the device.
__global__ void wait_for_the_host(const volatile int* queued) {
  for (const long long start = clock64(); *queued == 0 && clock64() - start < 4000000;) {
  }
}

class stopwatch {
 public:
  stopwatch() {
    require(cudaEventCreate(&start_));
    require(cudaEventCreate(&stop_));
    void* flag = nullptr;
    require(cudaMallocHost(&flag, sizeof(int)));
    queued_ = static_cast<int*>(flag);
  }

  float microseconds(const std::function<void()>& launch) const {
    *queued_ = 0;
    wait_for_the_host<<<1, 1>>>(queued_);
    require(cudaEventRecord(start_));
    launch();
    require(cudaEventRecord(stop_));
    *queued_ = 1;
    require(cudaEventSynchronize(stop_));
    require(cudaGetLastError());
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start_, stop_));
    return milliseconds * 1000;
  }

 private:
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
  volatile int* queued_ = nullptr;
};

constexpr unsigned int most_inputs = 4;
constexpr unsigned int loads_in_flight = 4;
constexpr unsigned int read_block = 512;
constexpr std::size_t block_pieces = read_block * loads_in_flight;

struct read_plan {
  const uint4* data[most_inputs];
  std::size_t pieces[most_inputs];
};

__device__ unsigned int read_sink;

__global__ void __launch_bounds__(read_block, 4) read_inputs(read_plan plan) {
  unsigned int sum = 0;
#pragma unroll
  for (unsigned int k = 0; k < most_inputs; ++k) {
    for (std::size_t first = blockIdx.x * block_pieces + threadIdx.x; first < plan.pieces[k];
         first += gridDim.x * block_pieces) {
      uint4 loaded[loads_in_flight] = {};
#pragma unroll
      for (unsigned int j = 0; j < loads_in_flight; ++j) {
        const std::size_t i = first + j * read_block;
        if (i < plan.pieces[k]) loaded[j] = __ldg(plan.data[k] + i);
      }
      for (const uint4 piece : loaded) sum += piece.x + piece.y + piece.z + piece.w;
    }
  }
  // A store that almost never happens keeps the compiler from dropping the loads.
  if (sum == 0x9E3779B9) read_sink = sum;
}

}  // namespace

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

bool same_bytes(const void* a, const void* b, std::size_t bytes) {
  static const device_array<int> differs(1);
  differs.clear();
  for_each(bytes, [=, flag = differs.data()] __device__(std::size_t i) {
    if (static_cast<const char*>(a)[i] != static_cast<const char*>(b)[i]) *flag = 1;
  });
  return differs.to_host()[0] == 0;
}

int multiprocessors() {
  int count = 0;
  require(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

contender reading(const std::vector<input>& inputs) {
  require(inputs.size() <= most_inputs, "the read takes at most four inputs");
  read_plan plan{};
  std::size_t blocks = 1;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    plan.data[k] = static_cast<const uint4*>(inputs[k].data);
    plan.pieces[k] = inputs[k].bytes / sizeof(uint4);
    blocks = std::max(blocks, (plan.pieces[k] + block_pieces - 1) / block_pieces);
  }
  blocks = std::min<std::size_t>(blocks, 4 * multiprocessors());
  return {read_name, [=] { read_inputs<<<blocks, read_block>>>(plan); }};
}

std::vector<std::vector<float>> time_in_turns(const std::function<void()>& reset,
                                              const std::vector<contender>& contenders) {
  static const stopwatch watch;
  std::vector<std::vector<float>> times(contenders.size());
  for (std::size_t round = 0; round < most_launches; ++round) {
    for (std::size_t k = 0; k < contenders.size(); ++k) {
      const float spent = std::accumulate(times[k].begin(), times[k].end(), 0.0F);
      if (spent > (round < fewest_launches ? longest : patience)) continue;
      reset();
      times[k].push_back(watch.microseconds(contenders[k].launch));
    }
  }
  return times;
}

void print_heading(const std::string& more_columns) {
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  std::printf("# %s, CUDA %d.%d\n", device.name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  std::printf("work,pattern,contender,microseconds,lower_quartile,upper_quartile,launches%s\n",
              more_columns.c_str());
}

void print_times(const std::string& work, const std::string& pattern, const std::string& name,
                 std::vector<float> times, const std::string& more_columns) {
  const auto quoted = [](const std::string& text) {
    std::string field = "\"";
    for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
  };
  std::sort(times.begin(), times.end());
  const std::size_t last = times.size() - 1;
  std::printf("%s,%s,%s,%.2f,%.2f,%.2f,%zu%s\n", quoted(work).c_str(), quoted(pattern).c_str(),
              quoted(name).c_str(), (times[last / 2] + times[last - last / 2]) / 2, times[last / 4],
              times[last - last / 4], times.size(), more_columns.c_str());
  std::fflush(stdout);
}

void print_failure(const std::string& what) {
  std::printf("# failed: %s\n", what.c_str());
  std::fflush(stdout);
  std::fprintf(stderr, "benchmark failed: %s\n", what.c_str());
}

void race(const std::string& work, const std::string& pattern, const std::function<void()>& reset,
          const std::vector<contender>& contenders, const std::function<bool()>& right) {
  for (const contender& each : contenders) {
    if (each.name == read_name) {
      each.launch();
    } else if (right) {
      reset();
      each.launch();
      require(cudaGetLastError());
      require(right(),
              std::string(work).append(" by " + each.name).append(" is wrong on " + pattern));
    }
  }
  const std::vector<std::vector<float>> times = time_in_turns(reset, contenders);
  for (std::size_t k = 0; k < contenders.size(); ++k) {
    print_times(work, pattern, contenders[k].name, times[k]);
  }
}

}  // namespace bench
