// One of several parts of a program that all scatter. The build compiles it once for each PART,
// with other flags each time.
#include <cusmith/scatter/f32.cuh>

extern "C" cudaError_t PART(float* sums, float* peaks, size_t cells, const int* index,
                            const float* values, size_t count, size_t width) {
  namespace op = cusmith::op;
  // The parts share the kernels of the sum. Each also has kernels that are its alone.
  cudaError_t status = cusmith::scatter<op::add>(sums, cells, index, values, count, {width});
  if (status != cudaSuccess) return status;
  status = cusmith::scatter<op::OPERATION>(peaks, cells, index, values, count, {width});
  // This waits for the part's own default stream, and so finds work that went to another's.
  return status != cudaSuccess ? status : cudaStreamSynchronize(nullptr);
}
