// Cases for scatter and scatter_arg.
#pragma once

#include <cusmith/api/scatter/scatter.cuh>

#include "code_for.cuh"
#include "scatter_job.hpp"

namespace cusmith::testing {

#ifdef __CUDA_ARCH_LIST__
constexpr int compiled_architectures[] = {__CUDA_ARCH_LIST__};
/// A host function's kernels are compiled for every architecture, of which the first is the oldest.
constexpr bool all_have_wide_cells =
    detail::code_for{compiled_architectures[0] / 10}.has_wide_atomics();
#else
constexpr bool all_have_wide_cells = false;
#endif

template <class Op, class T, bool FindsPositions>
cudaError_t run_scatter(scatter_job& work) {
  const scatter_options options{work.width, work.stream, work.skip, work.scratch,
                                work.scratch_bytes};
  auto* const out = static_cast<T*>(work.out);
  const auto* const values = static_cast<const T*>(work.values);
  if (work.tuned == nullptr) {
    if (out == nullptr) {
      work.scratch_bytes = scatter_scratch_bytes<Op, T>(work.cells, work.count, options);
      return cudaSuccess;
    }
    if constexpr (FindsPositions) {
      return scatter_arg<Op>(out, work.positions, work.cells, work.index, values, work.count,
                             options);
    } else {
      return scatter<Op>(out, work.cells, work.index, values, work.count, options);
    }
  }

  const auto given = detail::scattering::arguments_of(work.cells, work.count, options);
  detail::scattering::call<Op, T> forced(given, *work.tuned);
  if (out == nullptr) {
    work.scratch_bytes = forced.scratch_bytes();
    return cudaSuccess;
  }
  if constexpr (FindsPositions) {
    return forced.run_with_positions(out, reinterpret_cast<detail::u64*>(work.positions),
                                     work.index, values);
  } else {
    return forced.run(out, work.index, values);
  }
}

template <class Op, class T, bool Wide, bool FindsPositions>
scatter_call scatter_call_of() {
  if constexpr (Wide && !all_have_wide_cells) {
    return {nullptr, FindsPositions};
  } else {
    return {run_scatter<Op, T, FindsPositions>, FindsPositions};
  }
}

}  // namespace cusmith::testing

// The enclosing namespace gives `T` and `reference_type`. A `wide` case needs 16-byte atomics.
#define CUSMITH_SCATTER_ADD(name, operation, ...)                                      \
  [[maybe_unused]] const bool CUSMITH_TEST_LOCAL(added_) =                             \
      add_scatter_case({name, reference_type, operation, sizeof(T), nullptr, nullptr}, \
                       scatter_call_of<__VA_ARGS__>(), __FILE__, __LINE__)

#define CUSMITH_SCATTER_CASE(name, operation, tag, wide) \
  CUSMITH_SCATTER_ADD(name, operation, tag, T, wide, false)

#define CUSMITH_SCATTER_ARG_CASE(name, operation, tag, wide) \
  CUSMITH_SCATTER_ADD(name, operation, tag, T, wide, true)
