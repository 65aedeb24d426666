// Loads of tiles, and the matrix product of examples/, beside the same with a hand-written swizzle
// and cp.async.
#include "../examples/matrix_product/by_cublas.cuh"
#include "bench.cuh"

namespace bench {
namespace {

constexpr int threads = example::product_threads;

/// What an expert writes: for one block size, and for rows that are whole, aligned 16-byte pieces.
template <int Rows, int Columns>
struct hand_tile {
  static constexpr int across = Columns / 8;
  static constexpr int down = threads / across;
  static_assert(down % 8 == 0, "the rows of a thread must be swizzled alike");

  __device__ __half& operator()(unsigned int row, unsigned int column) {
    return elements[row * Columns + (column ^ (row & 7) << 3)];
  }
  __device__ const __half& operator()(unsigned int row, unsigned int column) const {
    return elements[row * Columns + (column ^ (row & 7) << 3)];
  }

  friend __device__ void block_load_async([[maybe_unused]] hand_tile& tile,
                                          [[maybe_unused]] const __half* source,
                                          [[maybe_unused]] std::ptrdiff_t pitch,
                                          [[maybe_unused]] int rows, [[maybe_unused]] int columns,
                                          example::aligned = {}) {
#if __CUDA_ARCH__ >= 800
    const int row = static_cast<int>(threadIdx.x / across);
    const int column = static_cast<int>(threadIdx.x % across * 8);
    const auto to = static_cast<unsigned int>(__cvta_generic_to_shared(&tile(row, column)));
    const __half* const from = source + row * pitch + column;
#pragma unroll
    for (int i = 0; i < Rows; i += down) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to + i * Columns * 2),
                   "l"(from + i * pitch), "r"(row + i < rows && column < columns ? 16 : 0)
                   : "memory");
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
  }

  [[maybe_unused]] friend __device__ void block_store(__half* destination, std::ptrdiff_t pitch,
                                                      const hand_tile& tile, int rows, int columns,
                                                      example::aligned) {
    const int column = static_cast<int>(threadIdx.x % across * 8);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < Rows; i += down) {
      const int row = static_cast<int>(threadIdx.x / across) + i;
      if (row < rows && column < columns) {
        reinterpret_cast<uint4&>(destination[row * pitch + column]) =
            reinterpret_cast<const uint4&>(tile(row, column));
      }
    }
  }

  alignas(16) __half elements[Rows * Columns];
};

struct hand_stages {
  using a_tile = hand_tile<example::block_side, example::slice_depth>;
  using b_tile = hand_tile<example::slice_depth, example::block_side>;
  static constexpr int bytes = example::stage_count * (sizeof(a_tile) + sizeof(b_tile));

  __device__ constexpr hand_stages(int, int) {}

  __device__ static a_tile* a() { return cusmith::shared::dynamic<a_tile>(); }
  __device__ static b_tile* b() { return reinterpret_cast<b_tile*>(a() + example::stage_count); }
};

/// Small whole numbers, whose sums are exact in any order.
device_array<__half> random_matrix(int rows, int columns) {
  device_array<__half> matrix(std::size_t(rows) * columns);
  for_each(matrix.size(), [to = matrix.data(), rows] __device__(std::size_t i) {
    to[i] = __float2half(static_cast<float>(hashed(i + rows) % 7) - 3);
  });
  return matrix;
}

/// Each block loads one tile, and gives a sample of it.
template <class Tile>
__global__ void __launch_bounds__(threads)
    sample_tiles(__half* samples, const __half* matrix, int rows, int columns) {
  __shared__ Tile tile;
  const int top = static_cast<int>(blockIdx.y) * example::block_side;
  const int left = static_cast<int>(blockIdx.x) * example::slice_depth;
  block_load_async(tile, matrix + std::ptrdiff_t{top} * columns + left, columns, rows - top,
                   columns - left);
  cusmith::block_copy_wait();
  const unsigned int block = blockIdx.y * gridDim.x + blockIdx.x;
  if (threadIdx.x < 32) {
    samples[block * 32 + threadIdx.x] = tile((block + threadIdx.x * 5) % example::block_side,
                                             (block / 3 + threadIdx.x * 3) % example::slice_depth);
  }
}

void race_loads(const std::string& pattern, int rows, int columns) {
  using tile = cusmith::shared::a_tile;
  if (!selected("tile load")) return;
  const device_array<__half> matrix = random_matrix(rows, columns);
  const dim3 grid((columns + tile::kColumns - 1) / tile::kColumns,
                  (rows + tile::kRows - 1) / tile::kRows);
  const device_array<__half> samples(std::size_t{grid.x} * grid.y * 32);
  const device_array<__half> expected(samples.size());
  const auto by = [&](auto kernel, const device_array<__half>& to) {
    return [&, kernel] { kernel<<<grid, threads>>>(to.data(), matrix.data(), rows, columns); };
  };
  by(sample_tiles<hand_stages::a_tile>, expected)();
  race(
      "tile load", pattern, [&] { samples.clear(); },
      {{"cusmith", by(sample_tiles<tile>, samples)},
       {"by hand", by(sample_tiles<hand_stages::a_tile>, samples)}},
      [&] { return same_bytes(samples.data(), expected.data(), samples.bytes()); });
}

void race_products(cublasHandle_t handle, int m, int n, int k) {
  const device_array<__half> a = random_matrix(m, k);
  const device_array<__half> b = random_matrix(k, n);
  const device_array<__half> c(std::size_t(m) * n);
  const device_array<__half> expected(c.size());
  const example::product p{c.data(), a.data(), b.data(), m, n, k};
  require(example::product_by_cublas(handle, {expected.data(), p.a, p.b, m, n, k}), "cuBLAS");

  const cusmith::shared::product_stages stages(example::stage_count, example::stage_count);
  const auto by = [&](auto kernel, std::size_t bytes) {
    require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(bytes)));
    return [=] { kernel<<<example::product_grid(p), threads, bytes>>>(p); };
  };
  using ours = cusmith::shared::product_stages;
  const auto unpromised = by(example::multiply<ours, example::unaligned>, stages.bytes());
  std::vector<contender> contenders{
      {"cusmith", unpromised},
      {"cuBLAS", [&] { require(example::product_by_cublas(handle, p), "cuBLAS"); }}};
  if (example::is_aligned(p)) {
    contenders[0].launch = by(example::multiply<ours, example::aligned>, stages.bytes());
    contenders.push_back({"cusmith unpromised", unpromised});
    contenders.push_back(
        {"by hand", by(example::multiply<hand_stages, example::aligned>, hand_stages::bytes)});
  }
  race(
      "matrix product", std::to_string(m) + " x " + std::to_string(n) + " x " + std::to_string(k),
      [&] { c.clear(); }, contenders,
      [&] { return same_bytes(c.data(), expected.data(), c.bytes()); });
}

const bool added = add_suite([] {
  if (!example::has_tensor_cores()) return;
  race_loads("512 MiB", 16384, 16384);
  race_loads("512 MiB and ragged", 16381, 16376);
  race_loads("16 MiB", 2048, 4096);

  if (!selected("matrix product")) return;
  cublasHandle_t handle = nullptr;
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cuBLAS");
  // Otherwise it may round partial sums to f16.
  cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  race_products(handle, 1024, 1024, 1024);
  race_products(handle, 4096, 4096, 4096);
  race_products(handle, 4001, 4008, 4040);
  race_products(handle, 4001, 4003, 4005);
  cublasDestroy(handle);
});

}  // namespace
}  // namespace bench
