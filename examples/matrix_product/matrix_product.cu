#include <algorithm>
#include <random>

#include "../example.cuh"
#include "by_cublas.cuh"

/// Of small whole numbers, so that every sum is exact, in whichever order it is made.
const __half* random_matrix(int rows, int columns) {
  static std::minstd_rand random;
  std::vector<__half> matrix(std::size_t(rows) * columns);
  for (__half& each : matrix) each = __float2half(static_cast<float>(random() % 7) - 3);
  return example::to_device(matrix);
}

bool matches_cublas(cublasHandle_t handle, int m, int n, int k) {
  const std::vector<__half> blank(std::size_t(m) * n, __float2half(0.5F));
  const example::product ours{
      example::to_device(blank), random_matrix(m, k), random_matrix(k, n), m, n, k};
  example::product theirs = ours;
  theirs.c = example::to_device(blank);

  example::require(example::launch_product(ours));
  if (!example::product_by_cublas(handle, theirs)) return false;
  const std::vector<__half> found = example::to_host(ours.c, blank.size());
  return std::equal(found.begin(), found.end(), example::to_host(theirs.c, blank.size()).begin(),
                    [](__half x, __half y) { return __half2float(x) == __half2float(y); });
}

int main() {
  example::require_gpu();
  if (!example::has_tensor_cores()) {
    std::puts("this needs sm_80 or later");
    return 77;
  }
  cublasHandle_t handle = nullptr;
  bool right = cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS;
  const int sizes[][3] = {
      {256, 384, 512}, {200, 136, 328}, {130, 262, 70}, {257, 131, 199}, {1, 1, 1}};
  for (const auto& [m, n, k] : sizes) right = right && matches_cublas(handle, m, n, k);
  cublasDestroy(handle);
  return example::report("matrix product", right);
}
