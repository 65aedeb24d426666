// Applies a whole array of updates, from the host: out[index[i]] = out[index[i]] op values[i].
#pragma once

#include "../../detail/scatter/variant.cuh"

// These launch kernels, which neither NVRTC nor a plain C++ compiler can.
#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

#include "../../detail/scatter/dispatch/call.cuh"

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
  /// Ignores an update whose index is outside the table, which otherwise stops the kernel.
  bool skip_out_of_range = false;
  /// Device memory for the call's own use. If null, it is allocated and freed on the stream, from a
  /// pool that keeps it until `scatter_release_scratch`.
  void* scratch = nullptr;
  detail::size_t scratch_bytes = 0;
  detail::scattering::initial initial = detail::scattering::initial::included;
};

/// Values that a function makes on the device: `function(i)`, or `function(i, k)` for rows.
template <class Function>
detail::scattering::term_function<Function> terms(Function function) {
  return detail::scattering::term_function<Function>(function);
}

namespace detail::scattering {

inline arguments arguments_of(size_t cells, size_t count, const scatter_options& options) {
  return {cells,           count,           options.width,         options.skip_out_of_range,
          options.initial, options.scratch, options.scratch_bytes, options.stream};
}

/// True, or else a compile error that says what the config lacks.
template <class Op, class T>
constexpr bool is_configured() {
  if constexpr (!is_defined<variant<Op, tag_of<T>>>) static_cast<void>(missing_scatter<Op, T>{});
  return is_defined<variant<Op, tag_of<T>>>;
}

}  // namespace detail::scattering

/// For each `i < count` and `k < width`: `out[index[i] * width + k] op= values[i * width + k]`.
/// `index` and `values` are device pointers or random-access iterators; `values` may also be a
/// constant, or `terms(function)`. It doesn't wait for the device.
template <class Op, class T, class Index, class Values>
static cudaError_t scatter(T* out, detail::size_t cells, Index index, Values values,
                           detail::size_t count, const scatter_options& options = {}) {
  static_assert(!detail::is_any_of<Op, op::arg_min, op::arg_max>,
                "for positions, call scatter_arg with op::min or op::max");
  if constexpr (detail::scattering::is_configured<Op, T>()) {
    const auto given = detail::scattering::arguments_of(cells, count, options);
    return detail::scattering::call<Op, T>(given).run(out, index, values);
  } else {
    return {};
  }
}

/// A scatter by `op::min` or `op::max` that also writes, for each element of `out`, the lowest `i`
/// whose value is the final one, or -1 if none is.
template <class Op, class T, class Position, class Index, class Values>
static cudaError_t scatter_arg(T* out, Position* positions, detail::size_t cells, Index index,
                               Values values, detail::size_t count,
                               const scatter_options& options = {}) {
  static_assert(detail::is_any_of<Op, op::min, op::max>, "scatter_arg takes op::min or op::max");
  static_assert(detail::is_any_of<Position, long, long long> && sizeof(Position) == 8,
                "positions are signed integers of 64 bits");
  using arg = detail::conditional<detail::is_same<Op, op::min>, op::arg_min, op::arg_max>;
  if constexpr (detail::scattering::is_configured<arg, T>()) {
    const auto given = detail::scattering::arguments_of(cells, count, options);
    return detail::scattering::call<arg, T>(given).run_with_positions(
        out, reinterpret_cast<detail::u64*>(positions), index, values);
  } else {
    return {};
  }
}

/// The scratch with which `scatter` or `scatter_arg` is fastest for these sizes, on the current
/// device.
template <class Op, class T>
static detail::size_t scatter_scratch_bytes(detail::size_t cells, detail::size_t count,
                                            const scatter_options& options = {}) {
  if constexpr (detail::scattering::is_configured<Op, T>()) {
    const auto given = detail::scattering::arguments_of(cells, count, options);
    return detail::scattering::call<Op, T>(given).scratch_bytes();
  } else {
    return {};
  }
}

/// Gives back the memory that finished calls have allocated as scratch, which is kept for reuse.
inline cudaError_t scatter_release_scratch() { return detail::scattering::scratch_pools::trim(); }

}  // namespace cusmith

#elif defined(__CUDACC_RTC__)

namespace cusmith {

template <class Op, class... Arguments>
CUSMITH_DEVICE int scatter(Arguments...) {
  static_assert(
      detail::never<Op>,
      "scatter is a call of the host, which NVRTC can't compile: in a kernel, use a reducer");
  return 0;
}

template <class Op, class... Arguments>
CUSMITH_DEVICE int scatter_arg(Arguments...) {
  return scatter<Op>();
}

}  // namespace cusmith

#endif
