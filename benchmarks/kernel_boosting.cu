// The boosting example, beside the same loop with the histograms that boosting libraries keep.
#include "../examples/boosting/boosting.cuh"
#include "loads.cuh"
#include "resident.cuh"

namespace bench {
namespace {

using namespace boosting;

/// LightGBM's way: floats in shared memory.
__global__ void __launch_bounds__(large_block)
    histogram_in_floats(float* histogram, node data, unsigned int) {
  extern __shared__ float sums[];
  for (unsigned int i = threadIdx.x; i < group_cells; i += large_block) sums[i] = 0;
  __syncthreads();
  for_each_bin(data, [&](unsigned int index, const pair& terms) {
    atomicAdd(sums + index, terms[0]);
    atomicAdd(sums + index + 1, terms[1]);
  });
  __syncthreads();
  for (unsigned int i = threadIdx.x; i < group_cells; i += large_block) {
    if (sums[i] != 0) atomicAdd(histogram + blockIdx.y * group_cells + i, sums[i]);
  }
}

/// XGBoost's way: 64-bit fixed point, added as two words with a carry, since shared memory adds
/// only 32-bit integers in hardware. It is told the scale, which XGBoost finds in an earlier pass.
__global__ void __launch_bounds__(large_block)
    histogram_in_fixed_point(float* histogram, node data, unsigned int) {
  extern __shared__ unsigned int words[];
  constexpr float scale = 0x1p40F;
  for (unsigned int i = threadIdx.x; i < 2 * group_cells; i += large_block) words[i] = 0;
  __syncthreads();
  for_each_bin(data, [&](unsigned int index, const pair& terms) {
#pragma unroll
    for (unsigned int k = 0; k < 2; ++k) {
      const long long term = __float2ll_rn(terms[k] * scale);
      const auto low = static_cast<unsigned int>(term);
      const unsigned int carry = atomicAdd(words + index + k, low) + low < low ? 1 : 0;
      atomicAdd(words + group_cells + index + k, static_cast<unsigned int>(term >> 32) + carry);
    }
  });
  __syncthreads();
  for (unsigned int i = threadIdx.x; i < group_cells; i += large_block) {
    const auto sum = static_cast<long long>(1ULL * words[group_cells + i] << 32 | words[i]);
    if (sum != 0)
      atomicAdd(histogram + blockIdx.y * group_cells + i, static_cast<float>(sum) / scale);
  }
}

__global__ void add_expected(expected_sums::adder add, node data) {
  for_each_bin(data, [&](unsigned int index, const pair& terms) {
    for (unsigned int k = 0; k < 2; ++k) add(blockIdx.y * group_cells + index + k, terms[k]);
  });
}

/// Half of the samples reached the node.
void race_boosting(unsigned int count, unsigned int features) {
  if (!selected("kernel boosting")) return;
  const device_array<unsigned char> binned(std::size_t{2} * count * features);
  const device_array<float2> pairs(2 * count);
  const device_array<unsigned int> samples(count);
  for_each(binned.size(), [=, to = binned.data()] __device__(std::size_t i) {
    to[i] = random_bin(i % features, hashed(i));
  });
  for_each(pairs.size(), [to = pairs.data()] __device__(std::size_t i) {
    const float predicted = fabsf(uniform(~i));
    to[i] = {predicted - static_cast<float>(hashed(~i) % 2), predicted * (1 - predicted)};
  });
  for_each(count,
           [to = samples.data()] __device__(std::size_t i) { to[i] = 2 * i + hashed(i) % 2; });
  const node data{features, binned.data(), pairs.data(), samples.data(), count};

  const unsigned int groups = features / group_features;
  const device_array<float> out(groups * group_cells);
  const auto by = [&](const char* name, auto kernel, unsigned int bytes) {
    const dim3 grid(std::max(1U, resident_blocks(kernel, bytes) / groups), groups);
    return contender{name, [&, kernel, grid, bytes] {
                       kernel<<<grid, large_block, bytes>>>(out.data(), data, bytes);
                     }};
  };
  const expected_sums expected(out.size());
  add_expected<<<dim3(multiprocessors(), groups), block_size>>>(expected.add(), data);
  race(
      "kernel boosting", std::to_string(count) + " × " + std::to_string(features),
      [&] { out.clear(); },
      {by("cusmith", build_histogram, shared_bytes_for(1)),
       by("cusmith in half the memory", build_histogram, shared_bytes_for(2)),
       by("fixed point", histogram_in_fixed_point, group_cells * sizeof(long long)),
       by("floats", histogram_in_floats, group_cells * sizeof(float))},
      [&] { return expected.match(out.data(), 2e-5); });
}

const bool added = add_suite([] {
  race_boosting(100000, 64);
  race_boosting(500000, 192);
  race_boosting(5000000, 32);
});

}  // namespace
}  // namespace bench
