// Kernels for the profiler's bank-conflict counters: each writes a 32 x 32 tile by rows and reads
// it by columns. The unpadded array shows that the counters can see a conflict.
#include <cusmith/shared.cuh>

namespace {

template <class T>
struct unpadded {
  T elements[32][32];

  __device__ T& operator()(unsigned int row, unsigned int column) { return elements[row][column]; }
};

template <class T, class Tile>
__global__ void rows_then_columns(T* data) {
  __shared__ Tile tile;
  for (unsigned int row = 0; row < 32; ++row) tile(row, threadIdx.x) = data[row * 32 + threadIdx.x];
  __syncthreads();
  // Rolled, or the compiler would merge neighbouring columns into one wider load.
#pragma unroll 1
  for (unsigned int column = 0; column < 32; ++column)
    data[column * 32 + threadIdx.x] = tile(threadIdx.x, column);
}

template <class... T>
void launch(void* data) {
  (rows_then_columns<T, cusmith::shared::tile<T, 32, 32>><<<1, 32>>>(static_cast<T*>(data)), ...);
  (rows_then_columns<T, unpadded<T>><<<1, 32>>>(static_cast<T*>(data)), ...);
}

}  // namespace

int main() {
  void* data = nullptr;
  if (cudaMalloc(&data, 32 * 32 * sizeof(double2)) != cudaSuccess) return 1;
  launch<unsigned char, __half, float, double, double2>(data);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
