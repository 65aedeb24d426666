// What every call of scatter takes beside its arrays.
#pragma once

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

#include "../../detail/scatter/dispatch/arguments.cuh"

namespace cusmith {

/// What becomes of the values that are in `out` before a call.
///   included: each takes part in its element's result.
///   replaced: it doesn't, but an element without updates keeps its bits.
///   ignored:  `out` is never read, and an element without updates gets the empty value.
using initial = detail::scattering::initial;

struct scatter_options {
  /// The elements in a row. `cells` and `count` are in rows.
  detail::size_t width = 1;
  cudaStream_t stream = nullptr;
  /// Ignores an update whose index is outside its table, which otherwise stops the kernel.
  bool skip_out_of_range = false;
  /// Device memory for the call's own use. If null, it is allocated and freed on the stream, from a
  /// pool that keeps it until `scatter_release_scratch`.
  void* scratch = nullptr;
  detail::size_t scratch_bytes = 0;
  detail::scattering::initial initial = detail::scattering::initial::included;
};

namespace detail::scattering {

inline arguments arguments_of(size_t cells, size_t count, const scatter_options& options) {
  return {cells,           count,           options.width,         options.skip_out_of_range,
          options.initial, options.scratch, options.scratch_bytes, options.stream};
}

}  // namespace detail::scattering
}  // namespace cusmith

#endif
