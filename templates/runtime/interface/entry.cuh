// What every library does around its work.
#pragma once

#include <cusmith/api/scatter/scatter.cuh>

#include "call.hpp"

namespace cusmith::detail::scattering {
namespace {

inline arguments arguments_of(const cusmith_call& given) {
  return {given.cells,
          given.count,
          given.width,
          given.skips_out_of_range != 0,
          static_cast<initial>(given.initial),
          given.scratch,
          given.scratch_bytes,
          static_cast<cudaStream_t>(given.stream)};
}

/// Calls `work()` with `device` as the current one.
template <class Work>
cudaError_t with_device(std::int64_t device, Work work) {
  int before = 0;
  CUSMITH_TRY(cudaGetDevice(&before));
  if (before == device) return work();
  CUSMITH_TRY(cudaSetDevice(static_cast<int>(device)));
  const cudaError_t status = work();
  CUSMITH_TRY(cudaSetDevice(before));
  return status;
}

/// The result of `cusmith_run`, for work that takes `scratch_bytes()`.
template <class Measure, class Work>
std::int64_t enter(const cusmith_call& given, Measure scratch_bytes, Work work) {
  size_t wanted = 0;
  const cudaError_t status = with_device(given.device, [&] {
    if (given.scratch == nullptr && given.stands_alone == 0) wanted = scratch_bytes();
    if (wanted != 0) return cudaSuccess;
    CUSMITH_TRY(work());
    if (given.stands_alone == 0) return cudaSuccess;
    return cudaStreamSynchronize(static_cast<cudaStream_t>(given.stream));
  });
  if (status == cudaSuccess) return static_cast<std::int64_t>(wanted);
  // The library has a CUDA runtime of its own, so no one else would clear this.
  static_cast<void>(cudaGetLastError());
  return -std::int64_t{status};
}

}  // namespace
}  // namespace cusmith::detail::scattering

// NOLINTNEXTLINE(misc-definitions-in-headers): a library is one source file.
const char* cusmith_describe(std::int64_t result) {
  return cudaGetErrorString(static_cast<cudaError_t>(-result));
}
