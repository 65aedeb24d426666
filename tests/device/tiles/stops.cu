// Usage: stops launch|threads|columns|address. Makes a mistake that would give a wrong result in
// silence, and expects the kernel to stop, although CUSMITH_CHECKED is off. That ends the process's
// use of the GPU.
#include <cusmith/shared.cuh>
#include <string_view>

#include "../../../examples/example.cuh"

namespace {

using namespace cusmith;

__global__ void use_layout(shared::stages stages) { stages.flags()[0] = 1; }

__global__ void promise_128(float* matrix, int columns) {
  __shared__ shared::floats_64 tile;
  block_load(tile, matrix, 64, 64, columns, whole_pieces<128>{});
  block_store(matrix, 64, tile, 64, columns, whole_pieces<128>{});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  example::require_gpu();
  const std::string_view mistake = argv[1];
  const shared::stages stages(1, 1, 1);
  float* const matrix = example::to_device(std::vector<float>(64 * 64));
  use_layout<<<1, 1, stages.bytes()>>>(stages);
  promise_128<<<1, 128>>>(matrix, 60);
  example::require(cudaDeviceSynchronize());

  if (mistake == "launch") {
    use_layout<<<1, 1, stages.bytes() - 4>>>(stages);
    return example::report(argv[1], cudaDeviceSynchronize() == cudaErrorAssert);
  }
  promise_128<<<1, mistake == "threads" ? 96 : 128>>>(matrix + (mistake == "address" ? 1 : 0),
                                                      mistake == "columns" ? 61 : 60);
  return example::report(argv[1], cudaDeviceSynchronize() == cudaErrorAssert);
}
