// Sums that don't depend on their order, in one's own kernel.
#include <cusmith/reducer/f32.cuh>

#include "loads.cuh"

namespace bench {
namespace {

constexpr unsigned int updates = 1 << 24;

template <class Cell>
__global__ void add_to_cells(Cell* out, const unsigned int* indices, const float* terms) {
  const unsigned int i = blockIdx.x * block_size + threadIdx.x;
  if constexpr (std::is_same_v<Cell, float>) {
    atomicAdd(out + indices[i], terms[i]);
  } else {
    out[indices[i]].update(terms[i]);
  }
}

/// A contender fills one of the two arrays, and leaves the other zero.
bool match(const expected_sums& expected, const device_array<float>& rounded,
           const device_array<cusmith::exact_sum<float>>& exact) {
  for_each(exact.size(), [to = rounded.data(), from = exact.data()] __device__(std::size_t i) {
    to[i] += from[i].value();
  });
  return expected.match(rounded.data());
}

void race_exact_cells(const std::string& work, unsigned int cells) {
  if (!selected(work)) return;
  const device_array<unsigned int> indices(updates);
  const device_array<float> terms(updates);
  fill_indices(indices, shape::uniform, cells);
  fill_terms(terms);
  const expected_sums expected(cells);
  expected.add(indices.data(), terms.data(), updates);
  const device_array<float> rounded(cells);
  const device_array<cusmith::exact_sum<float>> exact(cells);
  const auto into = [&](const char* name, auto* out) {
    return contender{name, [&, out] {
                       add_to_cells<<<updates / block_size, block_size>>>(out, indices.data(),
                                                                          terms.data());
                     }};
  };
  race(
      work, "uniform " + std::to_string(cells), [&] { exact.clear(), rounded.clear(); },
      {into("cusmith", exact.data()), into("atomicAdd", rounded.data())},
      [&] { return match(expected, rounded, exact); });
}

const bool added = add_suite([] {
  for (const unsigned int cells : {1 << 10, 1 << 16})
    race_exact_cells("exact_sum cells f32", cells);
});

}  // namespace
}  // namespace bench
