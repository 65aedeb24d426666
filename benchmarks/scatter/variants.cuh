// The variants of scatter in this build. Each is compiled by itself, from variant.cu.
#pragma once

#include "load.cuh"

namespace bench {

/// In the order of scatter's own.
enum class method { automatic, direct, chunked, privatized, partitioned, grouped };

inline std::string name_of(method value) {
  return std::array{"automatic", "direct", "chunked", "privatized", "partitioned", "grouped"}.at(
      static_cast<std::size_t>(value));
}

struct compiled_variant {
  variant call;
  /// Gives cudaErrorNotSupported if the method can't serve the load.
  cudaError_t (*run)(const load&, const arrays&, method);
  std::size_t (*scratch_bytes)(const load&);
};

inline std::vector<compiled_variant>& compiled_variants() {
  static std::vector<compiled_variant> all;
  return all;
}

}  // namespace bench
