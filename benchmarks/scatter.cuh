// The loads that scatter is timed on.
#pragma once

#include "loads.cuh"

namespace bench {

constexpr std::size_t standard_updates = 1 << 26;

struct load {
  shape kind;
  unsigned int cells;
  /// The indices change their shape after each quarter: `kind`, sorted, zipf and hot.
  bool changing = false;

  std::string name() const {
    return (changing ? "changing" : name_of(kind)) + " " + std::to_string(cells);
  }

  void fill(const device_array<unsigned int>& indices) const {
    fill_indices(indices, kind, cells);
    if (!changing) return;
    const device_array<unsigned int> quarter(indices.size() / 4);
    unsigned int* to = indices.data();
    for (const shape next : {shape::sorted, shape::zipf, shape::hot}) {
      fill_indices(quarter, next, cells);
      to += quarter.size();
      require(cudaMemcpy(to, quarter.data(), quarter.bytes(), cudaMemcpyDeviceToDevice));
    }
  }
};

inline void add_by_atomics(float* out, const unsigned int* indices, const float* terms,
                           std::size_t count, unsigned int width) {
  if (width == 1) {
    return for_each(count,
                    [=] __device__(std::size_t i) { atomicAdd(out + indices[i], terms[i]); });
  }
  for_each(count * width, [=] __device__(unsigned int i) {
    atomicAdd(out + std::size_t{indices[i / width]} * width + i % width, terms[i]);
  });
}

}  // namespace bench
