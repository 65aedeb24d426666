#include <acme/gpu/reducer.cuh>
#include <cstdio>

using byte_sums = acme::gpu::reducer<acme::gpu::op::add, unsigned char>;

__global__ void tally(byte_sums counts) { counts.update(threadIdx.x % 4, 1); }

int main() {
  unsigned char* counts = nullptr;
  unsigned char found[4] = {};
  cudaMalloc(&counts, sizeof found);
  cudaMemset(counts, 0, sizeof found);
  tally<<<3, 400>>>(acme::gpu::make_reducer<acme::gpu::op::add>(counts, 4));
  const cudaError_t status = cudaMemcpy(found, counts, sizeof found, cudaMemcpyDeviceToHost);
  std::printf("%d %d %d %d (%s)\n", found[0], found[1], found[2], found[3],
              cudaGetErrorString(status));
  // Each of the 300 counts wraps in its own byte.
  return found[0] == 44 && found[1] == 44 && found[2] == 44 && found[3] == 44 ? 0 : 1;
}
