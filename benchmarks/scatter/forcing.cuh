// The benchmark's one use of scatter's inside. A baseline's build leaves it out.
#pragma once

#include "variants.cuh"

namespace bench {

/// As `cusmith::scatter`, by a method other than `automatic`. Gives cudaErrorNotSupported, and
/// launches nothing, if that method can't serve the call.
template <class Op, class T, class Values>
cudaError_t scatter_by([[maybe_unused]] method forced, [[maybe_unused]] T* out,
                       [[maybe_unused]] std::size_t cells, [[maybe_unused]] const int* index,
                       [[maybe_unused]] Values values, [[maybe_unused]] std::size_t count,
                       [[maybe_unused]] const cusmith::scatter_options& options) {
  return cudaErrorNotSupported;
}

}  // namespace bench
