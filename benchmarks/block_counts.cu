// block_reducer as a histogram of u32 samples, beside CUB's.
#include <cub/device/device_histogram.cuh>

#include "block_sums.cuh"

namespace bench {
namespace {

__global__ void count_in_global_memory(unsigned int* counts, const unsigned int* samples) {
  atomicAdd(counts + samples[blockIdx.x * block_size + threadIdx.x], 1);
}

void race_counts(const std::string& work) {
  if (!selected(work)) return;
  const device_array<unsigned int> samples(block_updates);
  for_each_small_table([&](shape kind, unsigned int cells, const std::string& pattern) {
    const device_array<unsigned int> out(cells);
    const device_array<unsigned int> expected(cells);
    fill_indices(samples, kind, cells);
    count_in_global_memory<<<block_updates / block_size, block_size>>>(expected.data(),
                                                                       samples.data());
    std::size_t scratch_bytes = 0;
    const auto by_cub = [&](void* scratch) {
      require(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, samples.data(),
                                                  out.data(), static_cast<int>(cells) + 1, 0U,
                                                  cells, int{block_updates}));
    };
    by_cub(nullptr);
    const device_array<char> scratch(scratch_bytes);
    std::vector<contender> contenders =
        block_contenders<unsigned int>({out.data(), cells, samples.data(), nullptr});
    contenders.push_back({"CUB", [&] { by_cub(scratch.data()); }});
    contenders.push_back(reading({whole(samples)}));
    race(
        work, pattern, [&] { out.clear(); }, contenders,
        [&] { return same_bytes(out.data(), expected.data(), out.bytes()); });
  });
}

const bool added = add_suite([] { race_counts("block_reducer counts"); });

}  // namespace
}  // namespace bench
