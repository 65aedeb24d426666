#include <numeric>

#include "../example.cuh"
#include "transpose.cuh"

template <class T>
bool transposes(unsigned int rows, unsigned int columns) {
  std::vector<T> matrix(rows * columns);
  std::iota(matrix.begin(), matrix.end(), T{1});
  T* const out = example::to_device(std::vector<T>(matrix.size()));

  example::transpose<<<example::transpose_grid(rows, columns), example::transpose_threads>>>(
      out, example::to_device(matrix), rows, columns);

  const std::vector<T> transposed = example::to_host(out, matrix.size());
  for (unsigned int i = 0; i < rows * columns; ++i) {
    if (transposed[i % columns * rows + i / columns] != matrix[i]) return false;
  }
  return true;
}

template <class T>
bool transposes_any_size() {
  return transposes<T>(128, 256) && transposes<T>(131, 197) && transposes<T>(1, 70);
}

int main() {
  example::require_gpu();
  return example::report("transpose", transposes_any_size<unsigned short>() &&
                                          transposes_any_size<float>() &&
                                          transposes_any_size<double>());
}
