// A block stages its keys and weights in 60 KiB of shared memory, and sums the weights by bucket.
#include <cusmith/all.cuh>
#include <random>

#include "../example.cuh"

namespace smem = cusmith::shared;

__global__ void weigh_buckets(unsigned int* totals, const unsigned long long* keys,
                              const unsigned short* weights, smem::bucket_scratch scratch) {
  const size_t count = scratch.keys_count();
  cusmith::block_copy_async(scratch.keys(), keys + blockIdx.x * count, count * sizeof *keys);
  cusmith::block_copy_async(scratch.weights(), weights + blockIdx.x * count,
                            count * sizeof *weights);
  smem::fill(scratch.bins(), scratch.bins_count(), 0);
  cusmith::block_copy_wait();

  for (unsigned int i = threadIdx.x; i < count; i += blockDim.x) {
    cusmith::atomic::add(scratch.bins() + (scratch.keys()[i] >> 56), scratch.weights()[i]);
  }
  __syncthreads();
  cusmith::atomic::add(totals + threadIdx.x, scratch.bins()[threadIdx.x]);
}

int main() {
  example::require_gpu();
  constexpr unsigned int blocks = 8;
  constexpr unsigned int per_block = 6001;
  std::vector<unsigned long long> keys(blocks * per_block);
  std::vector<unsigned short> weights(keys.size());
  std::vector<unsigned int> expected(256);
  unsigned int* const totals = example::to_device(expected);
  std::mt19937_64 random;
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = random();
    weights[i] = random() % 1000;
    expected[keys[i] >> 56] += weights[i];
  }

  const smem::bucket_scratch scratch(per_block, per_block);
  example::require(scratch.prepare(weigh_buckets));
  weigh_buckets<<<blocks, 256, scratch.bytes()>>>(totals, example::to_device(keys),
                                                  example::to_device(weights), scratch);

  std::printf("%zu bytes of shared memory\n", scratch.bytes());
  return example::report("bucket weights", example::to_host(totals, 256) == expected);
}
