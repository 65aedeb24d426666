#include <random>

#include "../example.cuh"
#include "transpose.cuh"

/// The output starts `offset` elements into its allocation, and has a spare element at its end.
template <class Tile>
bool transposes(size_t rows, size_t columns, size_t offset) {
  using T = typename Tile::value_type;
  std::mt19937_64 random;
  std::vector<T> matrix(rows * columns);
  std::vector<T> expected(offset + matrix.size() + 1);
  T* const out = example::to_device(expected);
  for (size_t i = 0; i < matrix.size(); ++i) {
    expected[offset + i % columns * rows + i / columns] = matrix[i] = static_cast<T>(random());
  }

  example::require(
      example::launch_transpose<Tile>(out + offset, example::to_device(matrix), rows, columns));
  return example::to_host(out, expected.size()) == expected;
}

template <class Tile>
bool transposes_any_size() {
  return transposes<Tile>(512, 256, 0) && transposes<Tile>(288, 301, 0) &&
         transposes<Tile>(531, 397, 0) && transposes<Tile>(512, 256, 3) &&
         transposes<Tile>(1, 70, 0) && transposes<Tile>(700, 1, 1);
}

int main() {
  using namespace cusmith::shared;
  example::require_gpu();
  return example::report(
      "transpose", transposes_any_size<square_u8>() && transposes_any_size<square_u16>() &&
                       transposes_any_size<square_u32>() && transposes_any_size<square_u64>());
}
