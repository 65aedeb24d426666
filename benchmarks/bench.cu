// Usage: cusmith_benchmark [REGEX]. Prints CSV for the cells whose names match.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <regex>

#include "bench.cuh"

namespace bench {
namespace {

std::regex filter;

std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> all;
  return all;
}

/// Holds the stream while the timed launch is queued, so that no host time is measured.
__global__ void wait_for_the_host() {
  for (const long long start = clock64(); clock64() - start < 60000;) {
  }
}

float microseconds(const std::function<void()>& launch) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  wait_for_the_host<<<1, 1>>>();
  require(cudaEventRecord(start));
  launch();
  require(cudaEventRecord(stop));
  require(cudaEventSynchronize(stop));
  require(cudaGetLastError());
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, stop));
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(stop));
  return milliseconds * 1000;
}

template <class Index>
pattern make_pattern(const char* name, unsigned int updates, unsigned int cells, Index index) {
  std::vector<unsigned int> indices(updates);
  for (unsigned int i = 0; i < updates; ++i) indices[i] = index(i);
  const unsigned int checked = updates / 8;
  std::vector<unsigned int> starts(cells + 1);
  for (unsigned int i = 0; i < checked; ++i) ++starts[indices[i]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<unsigned int> sorted(checked);
  for (unsigned int i = 0; i < checked; ++i) sorted[--starts[indices[i]]] = i;
  using array = device_array<unsigned int>;
  return {name, updates, cells, array(indices), checked, array(sorted), array(starts)};
}

unsigned int drawn(unsigned int i) { return hashed(std::size_t{1} << 40 | i); }

}  // namespace

void require(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

void require(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "benchmark failed: %s\n", what.c_str());
  std::exit(1);
}

bool same_bytes(const void* a, const void* b, std::size_t bytes) {
  static const device_array<int> differs(1);
  differs.clear();
  for_each(bytes, [=, flag = differs.data()] __device__(std::size_t i) {
    if (static_cast<const char*>(a)[i] != static_cast<const char*>(b)[i]) *flag = 1;
  });
  return differs.to_host()[0] == 0;
}

void race(const std::string& cell, const std::string& pattern, const std::function<void()>& reset,
          const std::vector<contender>& contenders) {
  constexpr int rounds = 11;
  constexpr float budget = 20000;
  std::vector<std::vector<float>> times(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < contenders.size(); ++k) {
      if (std::accumulate(times[k].begin(), times[k].end(), 0.0F) > budget) continue;
      reset();
      times[k].push_back(microseconds(contenders[k].launch));
    }
  }
  for (std::size_t k = 0; k < contenders.size(); ++k) {
    std::sort(times[k].begin(), times[k].end());
    std::printf("%s,%s,%s,%.1f\n", cell.c_str(), pattern.c_str(), contenders[k].name.c_str(),
                times[k][(times[k].size() - 1) / 2]);
  }
  std::fflush(stdout);
}

bool selected(const std::string& cell) { return std::regex_search(cell, filter); }

const std::vector<pattern>& patterns() {
  static const std::vector<pattern> all = [] {
    using u32 = unsigned int;
    const auto zipf = [](u32 i) {
      return static_cast<u32>(std::exp2(20 * 0x1p-32 * drawn(i))) * 2654435761U % (1 << 20);
    };
    const auto repeating = [](u32 i, u32 period) { return i % period == period - 1 ? i - 1 : i; };
    std::vector<pattern> made;
    made.push_back(make_pattern("one", 1 << 15, 1024, [](u32) { return 0U; }));
    made.push_back(make_pattern("bins", 1 << 20, 1024, [](u32 i) { return drawn(i) % 1024; }));
    made.push_back(make_pattern("zipf", 1 << 18, 1 << 20, zipf));
    made.push_back(make_pattern("runs", 1 << 22, 1 << 17, [](u32 i) { return i / 32; }));
    made.push_back(make_pattern("random", 1 << 24, 1 << 22, [](u32 i) { return drawn(i) >> 10; }));
    made.push_back(make_pattern("dense", 1 << 24, 1 << 24, [](u32 i) { return i; }));
    made.push_back(
        make_pattern("few", 1 << 24, 1 << 22, [&](u32 i) { return drawn(repeating(i, 8)) >> 10; }));
    made.push_back(make_pattern("some", 1 << 24, 1 << 24, [&](u32 i) { return repeating(i, 4); }));
    made.push_back(
        make_pattern("channels", 1 << 22, 1 << 19, [](u32 i) { return i / 32 * 4 + i % 4; }));
    made.push_back(make_pattern("end", 1 << 15, 1, [](u32) { return 0U; }));
    return made;
  }();
  return all;
}

const pattern& pattern_named(const char* name) {
  return *std::find_if(patterns().begin(), patterns().end(),
                       [&](const pattern& each) { return each.name == name; });
}

bool add_suite(void (*suite)()) {
  suites().push_back(suite);
  return true;
}

}  // namespace bench

int main(int argc, char** argv) try {
  bench::filter = argc > 1 ? argv[1] : "";
  cudaDeviceProp device{};
  bench::require(cudaGetDeviceProperties(&device, 0));
  std::printf("# %s, CUDA %d.%d\n", device.name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  std::printf("cell,pattern,contender,microseconds\n");
  for (const auto suite : bench::suites()) suite();
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark failed: %s\n", error.what());
  return 1;
}
