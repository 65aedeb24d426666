// Keeps a share of an array's items: by a block_appender, by hand and by CUB.
#include <cub/device/device_select.cuh>
#include <cusmith/appender.cuh>

#include "loads.cuh"

namespace bench {
namespace {

/// The items that a thread looks at between two flushes.
constexpr unsigned int each = 8;
constexpr unsigned int tile = each * block_size;

struct below {
  unsigned int limit;
  __device__ bool operator()(unsigned int item) const { return item < limit; }
};

struct selection {
  unsigned int* out;
  unsigned int* size;
  const unsigned int* items;
  unsigned int count;
  below keeps;
};

/// The loop that every kernel runs on its block's tile.
template <class Push>
__device__ void for_each_kept(const selection& given, Push push) {
  unsigned int items[each];
#pragma unroll
  for (unsigned int k = 0; k < each; ++k)
    items[k] = given.items[blockIdx.x * tile + k * block_size + threadIdx.x];
#pragma unroll
  for (const unsigned int item : items) {
    if (given.keeps(item)) push(item);
  }
}

__global__ void by_block_appender(selection given) {
  using appender = cusmith::block_appender<unsigned int>;
  __shared__ __align__(16) unsigned char storage[appender::storage_bytes(tile)];
  const appender queue(given.out, given.count, given.size, storage, sizeof storage);
  queue.clear();
  for_each_kept(given, [&](unsigned int item) { queue.push(item); });
  queue.flush();
}

__global__ void by_blocks(selection given) {
  __shared__ unsigned int kept[tile];
  __shared__ unsigned int count;
  __shared__ unsigned int first;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  for_each_kept(given, [&](unsigned int item) { kept[atomicAdd(&count, 1)] = item; });
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(given.size, count);
  __syncthreads();
  for (unsigned int i = threadIdx.x; i < count; i += block_size) given.out[first + i] = kept[i];
}

/// The compiler makes one atomic of a warp's.
__global__ void by_warps(selection given) {
  for_each_kept(given, [&](unsigned int item) { given.out[atomicAdd(given.size, 1)] = item; });
}

/// How many items there are, and a sum of their hashes, which doesn't depend on their order.
std::vector<unsigned int> digest(const unsigned int* items, unsigned int count, below keeps) {
  const device_array<unsigned int> sums(2);
  for_each(count + 1, [=, to = sums.data()] __device__(std::size_t i) {
    if (i == count || !keeps(items[i])) return;
    atomicAdd(to, 1);
    atomicAdd(to + 1, hashed(items[i]));
  });
  return sums.to_host();
}

void race_appends(const std::string& work, unsigned int log_count) {
  if (!selected(work)) return;
  const unsigned int count = 1U << log_count;
  const device_array<unsigned int> items(count);
  const device_array<unsigned int> out(count);
  const device_array<unsigned int> size(1);
  for_each(count, [to = items.data()] __device__(std::size_t i) { to[i] = hashed(i) % 100000; });
  for (const unsigned int percent : {1, 10, 50, 100}) {
    const selection given{out.data(), size.data(), items.data(), count, {percent * 1000}};
    std::size_t bytes = 0;
    const auto by_cub = [&](void* scratch) {
      require(cub::DeviceSelect::If(scratch, bytes, given.items, given.out, given.size, count,
                                    given.keeps));
    };
    by_cub(nullptr);
    const device_array<char> scratch(bytes);
    const auto by = [&](const char* name, auto kernel) {
      return contender{name, [&, kernel] { kernel<<<count / tile, block_size>>>(given); }};
    };
    const std::vector<unsigned int> expected = digest(given.items, count, given.keeps);
    race(
        work, "2^" + std::to_string(log_count) + ", " + std::to_string(percent) + "% kept",
        [&] { size.clear(); },
        {by("cusmith", by_block_appender),
         by("by blocks", by_blocks),
         by("by warps", by_warps),
         {"CUB", [&] { by_cub(scratch.data()); }},
         reading({whole(items)})},
        [&] { return digest(given.out, size.to_host()[0], {~0U}) == expected; });
  }
}

const bool added = add_suite([] {
  for (const unsigned int log_count : {18, 22, 26}) race_appends("block_appender", log_count);
});

}  // namespace
}  // namespace bench
