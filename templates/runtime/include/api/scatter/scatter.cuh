// Applies a whole array of updates, from the host: out[index[i]] = out[index[i]] op values[i].
#pragma once

#include "../../detail/scatter/variant.cuh"

// These launch kernels, which neither NVRTC nor a plain C++ compiler can.
#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

#include "../../detail/scatter/dispatch/call.cuh"
#include "../../detail/scatter/dispatch/planned_call.cuh"
#include "plan.cuh"
#include "values.cuh"

namespace cusmith {
namespace detail::scattering {

/// True, or else a compile error that says what the config lacks.
template <class Op, class T>
constexpr bool is_configured() {
  if constexpr (!is_defined<variant<Op, tag_of<T>>>) static_cast<void>(missing_scatter<Op, T>{});
  return is_defined<variant<Op, tag_of<T>>>;
}

template <class Op>
struct without_positions {
  static_assert(!is_any_of<Op, op::arg_min, op::arg_max>,
                "for positions, call scatter_arg with op::min or op::max");
  using operation = Op;
};

template <class Op, class Position>
struct with_positions {
  static_assert(is_any_of<Op, op::min, op::max>, "scatter_arg takes op::min or op::max");
  static_assert(is_any_of<Position, long, long long> && sizeof(Position) == 8,
                "positions are signed integers of 64 bits");
  using operation = conditional<is_same<Op, op::min>, op::arg_min, op::arg_max>;
};

namespace {

template <class Op, class T, class Values>
cudaError_t run_plan(T* out, u64* positions, const scatter_plan& plan, const Values& values,
                     const scatter_options& options) {
  if constexpr (is_configured<Op, T>()) {
    const arguments given = arguments_of(plan.cells(), plan.count(), options);
    return planned_call<Op, T, Values>(plan_access::layout(plan), given)
        .run(out, positions, values);
  } else {
    return {};
  }
}

}  // namespace
}  // namespace detail::scattering

/// For each `i < count` and `k < width`: `out[index[i] * width + k] op= values[i * width + k]`.
/// `index` and `values` are device pointers or random-access iterators; `values` may also be a
/// constant, or what `terms`, `gather` or `weighted` gives. It doesn't wait for the device.
template <class Op, class T, class Index, class Values>
static cudaError_t scatter(T* out, detail::size_t cells, Index index, Values values,
                           detail::size_t count, const scatter_options& options = {}) {
  using checked = typename detail::scattering::without_positions<Op>::operation;
  if constexpr (detail::scattering::is_configured<checked, T>()) {
    const auto given = detail::scattering::arguments_of(cells, count, options);
    return detail::scattering::call<Op, T, Values>(given).run(out, index, values);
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
  using arg = typename detail::scattering::with_positions<Op, Position>::operation;
  if constexpr (detail::scattering::is_configured<arg, T>()) {
    const auto given = detail::scattering::arguments_of(cells, count, options);
    return detail::scattering::call<arg, T>(given).run_with_positions(
        out, reinterpret_cast<detail::u64*>(positions), index, values);
  } else {
    return {};
  }
}

/// The same calls, for the updates that `plan` has grouped. `values` is in their own order.
template <class Op, class T, class Values>
static cudaError_t scatter(T* out, const scatter_plan& plan, Values values,
                           const scatter_options& options = {}) {
  using checked = typename detail::scattering::without_positions<Op>::operation;
  return detail::scattering::run_plan<checked>(out, nullptr, plan, values, options);
}

template <class Op, class T, class Position, class Values>
static cudaError_t scatter_arg(T* out, Position* positions, const scatter_plan& plan, Values values,
                               const scatter_options& options = {}) {
  using arg = typename detail::scattering::with_positions<Op, Position>::operation;
  return detail::scattering::run_plan<arg>(out, reinterpret_cast<detail::u64*>(positions), plan,
                                           values, options);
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

template <class Op, class T>
static detail::size_t scatter_scratch_bytes(const scatter_plan& plan,
                                            const scatter_options& options = {}) {
  if constexpr (detail::scattering::is_configured<Op, T>()) {
    const auto given = detail::scattering::arguments_of(plan.cells(), plan.count(), options);
    return detail::scattering::planned_call<Op, T>(detail::scattering::plan_access::layout(plan),
                                                   given)
        .scratch_bytes();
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
