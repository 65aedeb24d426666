// The transpose of examples/ on about 512 MiB, beside cudaMemcpy and the textbook's kernel.
#include "../examples/transpose/transpose.cuh"
#include "bench.cuh"

namespace bench {
namespace {

/// Through 64 x 64 elements, with rows padded by one bank or element. A block is 32 x 8.
template <class T>
__global__ void by_padded_array(T* out, const T* in, std::size_t rows, std::size_t columns) {
  __shared__ T tile[64][64 + (sizeof(T) < 4 ? 4 / sizeof(T) : 1)];
  const std::size_t top = std::size_t{blockIdx.x} * 64;
  const std::size_t left = std::size_t{blockIdx.y} * 64;
#pragma unroll
  for (unsigned int i = 0; i < 16; ++i) {
    const unsigned int y = threadIdx.y + i / 2 * 8;
    const unsigned int x = threadIdx.x + i % 2 * 32;
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
#pragma unroll
  for (unsigned int i = 0; i < 16; ++i) {
    const unsigned int y = threadIdx.y + i / 2 * 8;
    const unsigned int x = threadIdx.x + i % 2 * 32;
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

template <class Tile>
void race_transposes(const std::string& work, const char* pattern, std::size_t rows,
                     std::size_t columns) {
  using T = typename Tile::value_type;
  const device_array<T> in(rows * columns);
  const device_array<T> out(in.size());
  const device_array<T> expected(in.size());
  for_each(in.size(),
           [from = in.data(), to = expected.data(), rows, columns] __device__(std::size_t i) {
             from[i] = static_cast<T>(hashed(i));
             to[i] = static_cast<T>(hashed(i % rows * columns + i / rows));
           });
  const dim3 grid((rows + 63) / 64, (columns + 63) / 64);
  race(
      work, pattern, [&] { out.clear(); },
      {{"cusmith",
        [&] { require(example::launch_transpose<Tile>(out.data(), in.data(), rows, columns)); }},
       {"padded array",
        [&] { by_padded_array<<<grid, dim3(32, 8)>>>(out.data(), in.data(), rows, columns); }},
       {"cudaMemcpy",
        [&] {
          require(
              cudaMemcpyAsync(out.data(), expected.data(), out.bytes(), cudaMemcpyDeviceToDevice));
        }}},
      [&] { return same_bytes(out.data(), expected.data(), out.bytes()); });
}

template <class Tile>
void race_shapes(const std::string& work, std::size_t rows, std::size_t columns) {
  if (!selected(work)) return;
  race_transposes<Tile>(work, "whole tiles", rows, columns);
  race_transposes<Tile>(work, "multiples of 16", rows - 48, columns + 80);
  race_transposes<Tile>(work, "odd rows", rows - 5, columns);
  race_transposes<Tile>(work, "odd rows and columns", rows - 5, columns + 7);
}

const bool added = add_suite([] {
  using namespace cusmith::shared;
  race_shapes<square_u8>("transpose u8", 16384, 32768);
  race_shapes<square_u16>("transpose u16", 16384, 16384);
  race_shapes<square_u32>("transpose u32", 8192, 16384);
  race_shapes<square_u64>("transpose u64", 8192, 8192);
});

}  // namespace
}  // namespace bench
