// The histogram that gradient boosting builds for a node of a tree: for each feature and each of
// its bins, the sums of the gradients and of the hessians of the node's samples.
#pragma once

#include <cusmith/reducer/f32.cuh>

namespace boosting {

constexpr unsigned int bins = 256;
/// A block takes so many features, so that their part of the histogram fits in shared memory.
constexpr unsigned int group_features = 16;
constexpr unsigned int group_cells = group_features * bins * 2;

struct node {
  /// A multiple of `group_features`.
  unsigned int features;
  /// For each sample, the bin of each feature.
  const unsigned char* binned;
  /// For each sample, the gradient and the hessian.
  const float2* pairs;
  /// The samples that reached this node.
  const unsigned int* samples;
  unsigned int count;
};

using pair = cusmith::aligned_buffer<float, 2>;

/// Calls `update(index, pair)` for the block's share of group `blockIdx.y`. A thread takes four
/// features of a sample.
template <class Update>
__device__ void for_each_bin(const node& data, Update update) {
  constexpr unsigned int words = group_features / 4;
  const unsigned int feature = threadIdx.x % words * 4;
  const unsigned char* const column = data.binned + blockIdx.y * group_features + feature;
  for (unsigned int i = (blockIdx.x * blockDim.x + threadIdx.x) / words; i < data.count;
       i += gridDim.x * blockDim.x / words) {
    const std::size_t sample = data.samples[i];
    const auto four = *reinterpret_cast<const unsigned int*>(column + sample * data.features);
    const float2 loaded = data.pairs[sample];
    pair terms;
    terms[0] = loaded.x;
    terms[1] = loaded.y;
#pragma unroll
    for (unsigned int k = 0; k < 4; ++k)
      update(((feature + k) * bins + (four >> 8 * k & 255)) * 2, terms);
  }
}

/// Any `bytes` of shared memory give the right sums; more make them faster.
static __global__ void __launch_bounds__(1024)
    build_histogram(float* histogram, node data, unsigned int bytes) {
  extern __shared__ uint4 storage[];
  const auto group =
      cusmith::make_reducer<cusmith::op::add>(histogram + blockIdx.y * group_cells, group_cells);
  const cusmith::block_reducer mine(group, storage, bytes);
  mine.clear();
  for_each_bin(data, [&](unsigned int index, const pair& terms) { mine.update(index, terms); });
  mine.flush();
}

/// Makes a feature from a random number. Of every four features, two fill their bins evenly, one
/// has five categories, and one is mostly missing, which is bin 0.
__host__ __device__ inline unsigned char random_bin(unsigned int feature, unsigned int random) {
  if (feature % 4 == 2) return random % 5;
  if (feature % 4 == 3 && random / bins % 10 < 8) return 0;
  return random % bins;
}

}  // namespace boosting
