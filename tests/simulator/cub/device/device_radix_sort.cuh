// Stands in for CUB's sort of pairs, whose kernels the simulator can't run.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "../../built_ins/launch.hpp"

#define CUB_NS_QUALIFIER ::cub

// NOLINTBEGIN(readability-identifier-naming): the names are CUB's.
namespace cub {

struct DeviceRadixSort {
  /// It keeps its order in the scratch, so that a caller who gives too little is found out.
  template <class Key, class Value>
  static cudaError_t SortPairs(void* scratch, std::size_t& bytes, const Key* keys, Key* sorted_keys,
                               const Value* values, Value* sorted_values, unsigned int count,
                               int first_bit, int end_bit, cudaStream_t stream) {
    const std::size_t needed = std::size_t{count} * sizeof(unsigned int);
    if (scratch == nullptr) return bytes = needed, cudaSuccess;
    if (bytes < needed) return cudaErrorInvalidValue;
    const auto sort = [=] {
      const auto digits = [=](unsigned int i) { return keys[i] % (1ULL << end_bit) >> first_bit; };
      auto* const order = static_cast<unsigned int*>(scratch);
      std::iota(order, order + count, 0U);
      std::stable_sort(order, order + count,
                       [&](unsigned int a, unsigned int b) { return digits(a) < digits(b); });
      for (unsigned int i = 0; i < count; ++i) {
        sorted_keys[i] = keys[order[i]];
        sorted_values[i] = values[order[i]];
      }
    };
    const cudaLaunchConfig_t one_thread{1, 1, 0, stream, nullptr, 0};
    return simulator::launch(one_thread, nullptr, simulator::bind(sort));
  }
};

}  // namespace cub
// NOLINTEND(readability-identifier-naming)
