#include <cstdio>
#include <cusmith/atomic/f32.cuh>

__device__ float peak = -1;

__global__ void find_peak() { cusmith::atomic::max(&peak, static_cast<float>(threadIdx.x)); }

int main() {
  find_peak<<<1, 512>>>();
  float found = 0;
  const cudaError_t status = cudaMemcpyFromSymbol(&found, peak, sizeof found);
  std::printf("peak %g (%s)\n", found, cudaGetErrorString(status));
  return found == 511 ? 0 : 1;
}
