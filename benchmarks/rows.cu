// Adds 2^18 rows of 256 elements into a table of 2^14, as an embedding's backward pass does.
#include <cusmith/all.cuh>

#include "bench.cuh"

namespace bench {
namespace {

constexpr unsigned int rows = 1 << 18;
constexpr unsigned int table_rows = 1 << 14;
constexpr unsigned int width = 256;

/// Each thread adds one `Vector`, by the built-in or, for a buffer, by a reducer.
template <class T, class Vector>
__global__ void add_rows(T* table, const unsigned int* indices, const T* values) {
  constexpr unsigned int count = sizeof(Vector) / sizeof(T);
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  const unsigned int target = indices[i * count / width] * width + i * count % width;
  const Vector operand = reinterpret_cast<const Vector*>(values)[i];
  if constexpr (std::is_same_v<Vector, cusmith::aligned_buffer<T, count>>) {
    cusmith::make_reducer<cusmith::op::add>(table, table_rows * width).update(target, operand);
  } else {
    atomicAdd(reinterpret_cast<Vector*>(table + target), operand);
  }
}

template <class T, class... Vectors>
void race_rows(const std::string& cell, const std::vector<std::string>& names) {
  if (!selected(cell)) return;
  const device_array<T> table(table_rows * width);
  const device_array<T> expected(table_rows * width);
  const device_array<T> values(std::size_t{rows} * width);
  const device_array<unsigned int> indices(rows);
  for_each(rows,
           [to = indices.data()] __device__(std::size_t i) { to[i] = hashed(i) % table_rows; });
  // Small whole numbers, whose sums are exact in any order.
  for_each(std::size_t{rows} * width, [to = values.data()] __device__(std::size_t i) {
    to[i] = static_cast<T>(static_cast<float>(hashed(i) % 4 + 1));
  });
  add_rows<T, T><<<rows, block_size>>>(expected.data(), indices.data(), values.data());

  std::vector<contender> contenders;
  const auto enter = [&](auto kernel, unsigned int count) {
    contenders.push_back({names[contenders.size()], [&, kernel, count] {
                            kernel<<<rows / count, block_size>>>(table.data(), indices.data(),
                                                                 values.data());
                          }});
    table.clear();
    contenders.back().launch();
    require(same_bytes(table.data(), expected.data(), table.bytes()),
            cell + " by " + contenders.back().name);
  };
  (enter(add_rows<T, Vectors>, sizeof(Vectors) / sizeof(T)), ...);
  race(
      cell, "rows", [&] { table.clear(); }, contenders);
}

const bool added = add_suite([] {
  using cusmith::aligned_buffer;
  race_rows<float, aligned_buffer<float, 4>, float>("rows f32", {"cusmith", "built-in"});
  race_rows<__nv_bfloat16, aligned_buffer<__nv_bfloat16, 8>, __nv_bfloat16, __nv_bfloat162>(
      "rows bf16", {"cusmith", "built-in", "built-in pairs"});
});

}  // namespace
}  // namespace bench
