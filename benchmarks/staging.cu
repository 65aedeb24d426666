// Stages 512 MiB through shared memory in tiles of 16 KiB, beside cuda::memcpy_async.
#include <cooperative_groups.h>

#include <cuda/barrier>
#include <cuda/pipeline>
#include <cusmith/copy.cuh>

#include "bench.cuh"

namespace bench {
namespace {

constexpr unsigned int tile_bytes = 1 << 14;
constexpr unsigned int tiles = 1 << 15;

enum class way { async, sync, pipeline, barrier };

/// Sums every `stride`-th word of each tile, weighted by its place.
template <way Way, class T, class Size>
__global__ void stage(unsigned int* sums, const T* in, Size size, unsigned int stride) {
  __shared__ alignas(16) T tile[tile_bytes / sizeof(T)];
  const auto block = cooperative_groups::this_thread_block();
  const T* const source = in + std::size_t{blockIdx.x} * (tile_bytes / sizeof(T));
  if constexpr (Way == way::async) {
    cusmith::block_copy_async(tile, source, size);
    cusmith::block_copy_wait();
  } else if constexpr (Way == way::sync) {
    cusmith::block_copy(tile, source, size);
  } else if constexpr (Way == way::pipeline) {
    auto pipeline = cuda::make_pipeline();
    pipeline.producer_acquire();
    cuda::memcpy_async(block, tile, source, size, pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    block.sync();
  } else {
    __shared__ unsigned long long state;
    auto& barrier = reinterpret_cast<cuda::barrier<cuda::thread_scope_block>&>(state);
    if (threadIdx.x == 0) init(&barrier, block_size);
    block.sync();
    cuda::memcpy_async(block, tile, source, size, barrier);
    barrier.arrive_and_wait();
  }
  unsigned int sum = 0;
  for (unsigned int i = threadIdx.x * stride; i < tile_bytes / 4; i += block_size * stride) {
    sum += reinterpret_cast<const unsigned int*>(tile)[i] * (2 * i + 1);
  }
  if (stride == 1 || sum == 0) atomicAdd(sums + blockIdx.x, sum);
}

template <class T, class Size>
void race_staging(const std::string& cell, unsigned int offset) {
  if (!selected(cell)) return;
  const device_array<unsigned char> bytes(std::size_t{tiles} * tile_bytes + 16);
  for_each(bytes.bytes(), [to = bytes.data()] __device__(std::size_t i) { to[i] = hashed(i); });
  const T* const in = reinterpret_cast<const T*>(bytes.data()) + offset;
  const device_array<unsigned int> sums(tiles);
  const device_array<unsigned int> expected(tiles);
  for_each(tiles, [to = expected.data(), in] __device__(std::size_t tile) {
    const auto* const from = reinterpret_cast<const unsigned char*>(in) + tile * tile_bytes;
    for (unsigned int i = 0; i < tile_bytes; ++i)
      to[tile] += (unsigned(from[i]) << i % 4 * 8) * (i / 4 * 2 + 1);
  });

  std::vector<contender> contenders;
  const auto enter = [&](const char* name, auto kernel) {
    sums.clear();
    kernel<<<tiles, block_size>>>(sums.data(), in, Size(tile_bytes), 1);
    require(same_bytes(sums.data(), expected.data(), sums.bytes()), cell + " by " + name);
    contenders.push_back({name, [&, kernel] {
                            kernel<<<tiles, block_size>>>(sums.data(), in, Size(tile_bytes), 15);
                          }});
  };
  enter("cusmith", stage<way::async, T, Size>);
  enter("cusmith block_copy", stage<way::sync, T, Size>);
  enter("memcpy_async pipeline", stage<way::pipeline, T, Size>);
  enter("memcpy_async barrier", stage<way::barrier, T, Size>);
  race(
      cell, "copy", [] {}, contenders);
}

const bool added = add_suite([] {
  race_staging<unsigned int, cuda::aligned_size_t<16>>("staging aligned to 16", 0);
  race_staging<unsigned int, cuda::aligned_size_t<8>>("staging aligned to 8", 2);
  race_staging<unsigned int, cuda::aligned_size_t<4>>("staging aligned to 4", 1);
  race_staging<unsigned char, std::size_t>("staging u8 at an odd offset", 1);
  race_staging<unsigned short, std::size_t>("staging u16 at an odd offset", 3);
});

}  // namespace
}  // namespace bench
