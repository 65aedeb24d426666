// block_reducer and exact_sum, on 1,024 bins.
#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <cusmith/all.cuh>

#include "bench.cuh"
#include "patterns.cuh"

namespace bench {
namespace {

constexpr unsigned int bins = 1024;
constexpr unsigned int samples = 1 << 24;

/// Null `weights` count the samples.
template <class T>
__global__ void in_global_memory(T* out, const unsigned int* indices, const T* weights) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  atomicAdd(out + indices[i], weights != nullptr ? weights[i] : 1);
}

template <class T, bool Weighted>
__global__ void in_shared_memory(T* out, const unsigned int* indices, const T* weights) {
  __shared__ T storage[bins];
  const cusmith::block_reducer mine(cusmith::make_reducer<cusmith::op::add>(out, bins), storage);
  mine.clear();
  for (unsigned int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x); i < samples;
       i += 4 * gridDim.x * blockDim.x) {
    cusmith::aligned_buffer<unsigned int, 4> index;
    cusmith::aligned_buffer<T, 4> weight;
    index.load_aligned(indices + i);
    Weighted ? weight.load_aligned(weights + i) : weight.fill(1);
#pragma unroll
    for (int k = 0; k < 4; ++k) mine.update(index[k], weight[k]);
  }
  mine.flush();
}

template <class T, bool Weighted>
void race_histogram(const std::string& cell) {
  if (!selected(cell)) return;
  const device_array<unsigned int> indices(samples);
  const device_array<T> weights(samples);
  const device_array<T> out(bins);
  for_each(samples, [index = indices.data(), weight = weights.data()] __device__(std::size_t i) {
    index[i] = hashed(i) % bins;
    weight[i] = static_cast<T>(hashed(~i) % 8 + 1);
  });
  int multiprocessors = 0;
  require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const T* const given = Weighted ? weights.data() : nullptr;
  std::vector<contender> contenders = {
      {"cusmith",
       [&] {
         in_shared_memory<T, Weighted>
             <<<2 * multiprocessors, 1024>>>(out.data(), indices.data(), given);
       }},
      {"built-in",
       [&] {
         in_global_memory<<<samples / block_size, block_size>>>(out.data(), indices.data(), given);
       }},
  };
  const device_array<char> scratch(1 << 24);
  if constexpr (!Weighted) {
    contenders.push_back({"CUB", [&] {
                            std::size_t bytes = scratch.bytes();
                            require(cub::DeviceHistogram::HistogramEven(
                                scratch.data(), bytes, indices.data(), out.data(), bins + 1, 0U,
                                bins, int{samples}));
                          }});
  }
  std::vector<T> expected(bins);
  const std::vector<unsigned int> index = indices.to_host();
  const std::vector<T> weight = weights.to_host();
  for (unsigned int i = 0; i < samples; ++i) expected[index[i]] += Weighted ? weight[i] : 1;
  for (const contender& each : contenders) {
    out.clear();
    each.launch();
    require(out.to_host() == expected, cell + " by " + each.name);
  }
  race(
      cell, "histogram", [&] { out.clear(); }, contenders);
}

__global__ void sum_exactly(cusmith::exact_sum<float>* out, const unsigned int* indices,
                            const float* values) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  out[indices[i]].update(values[i]);
}

void race_exact_sum() {
  if (!selected("exact_sum f32")) return;
  const pattern& load = pattern_named("bins");
  const device_array<float> values(load.updates);
  const device_array<float> rounded(bins);
  const device_array<cusmith::exact_sum<float>> exact(bins);
  for_each(load.updates, [to = values.data()] __device__(std::size_t i) { to[i] = uniform(i); });
  const unsigned int blocks = load.updates / block_size;
  const std::vector<contender> contenders = {
      {"cusmith",
       [&] {
         sum_exactly<<<blocks, block_size>>>(exact.data(), load.indices.data(), values.data());
       }},
      {"built-in",
       [&] {
         in_global_memory<<<blocks, block_size>>>(rounded.data(), load.indices.data(),
                                                  static_cast<const float*>(values.data()));
       }},
  };
  for (const contender& each : contenders) each.launch();
  // The values are multiples of 2^-23, so a double holds their sums exactly.
  std::vector<double> expected(bins);
  const std::vector<unsigned int> index = load.indices.to_host();
  for (unsigned int i = 0; i < load.updates; ++i) expected[index[i]] += uniform(i);
  const auto ours = exact.to_host();
  const auto theirs = rounded.to_host();
  for (unsigned int bin = 0; bin < bins; ++bin) {
    require(ours[bin].value() == static_cast<float>(expected[bin]), "exact_sum");
    require(std::fabs(theirs[bin] - expected[bin]) < 1e-2, "the f32 sum");
  }
  race(
      "exact_sum f32", "bins", [&] { exact.clear(), rounded.clear(); }, contenders);
}

const bool added = add_suite([] {
  race_histogram<float, true>("block_reducer f32");
  race_histogram<unsigned int, false>("block_reducer counts");
  race_exact_sum();
});

}  // namespace
}  // namespace bench
