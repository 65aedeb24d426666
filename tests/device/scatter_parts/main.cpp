// Calls scatter through two parts of one program, in turn. They are two shared libraries, or two
// source files that differ in their architecture and their default stream.
#include "../../../examples/example.cuh"

using part = cudaError_t(float* sums, float* peaks, size_t cells, const int* index,
                         const float* values, size_t count, size_t width);
extern "C" part first_part, second_part;

namespace {

bool is_right(part* scatter, size_t cells, size_t count, size_t width) {
  std::vector<int> index(count);
  for (size_t i = 0; i < count; ++i) index[i] = static_cast<int>(i * 7919 % cells);
  const size_t size = cells * width;
  float* const tables = example::to_device(std::vector<float>(2 * size));
  const int* const indices = example::to_device(index);
  const float* const ones = example::to_device(std::vector<float>(count * width, 1));
  // This stream waits for no other, so the copy sees only what the part has waited for.
  cudaStream_t reader = nullptr;
  example::require(cudaStreamCreateWithFlags(&reader, cudaStreamNonBlocking));
  example::require(cudaDeviceSynchronize());
  example::require(scatter(tables, tables + size, cells, indices, ones, count, width));
  std::vector<float> found(2 * size);
  example::require(cudaMemcpyAsync(found.data(), tables, found.size() * sizeof(float),
                                   cudaMemcpyDeviceToHost, reader));
  example::require(cudaStreamSynchronize(reader));
  const size_t each = count / cells;
  std::vector<float> expected(size, static_cast<float>(each));
  expected.resize(2 * size, 1);
  return found == expected;
}

}  // namespace

int main() {
  example::require_gpu();
  bool right = true;
  for (part* const scatter : {first_part, second_part, first_part}) {
    right = right && is_right(scatter, 16, 1 << 10, 1) && is_right(scatter, 1 << 15, 1 << 23, 1) &&
            is_right(scatter, 1 << 20, 1 << 23, 1) && is_right(scatter, 1 << 12, 1 << 18, 32);
  }
  return example::report("scatter in two parts of a program", right);
}
