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

template <class Term>
struct term_of_update {
  __device__ Term operator()(detail::size_t i) const { return values[i]; }
  const Term* values;
};

template <class Term>
struct term_of_element {
  __device__ Term operator()(detail::size_t i, detail::size_t k) const {
    return values[i * width + k];
  }
  const Term* values;
  detail::size_t width;
};

template <class Term, term_source From>
auto values_of(const scatter_job& work) {
  [[maybe_unused]] const auto* const array = static_cast<const Term*>(work.values);
  if constexpr (From == term_source::array) {
    return array;
  } else if constexpr (From == term_source::constant) {
    Term constant;
    memcpy(static_cast<void*>(&constant), &work.constant, sizeof constant);
    return constant;
  } else if constexpr (From == term_source::gathered) {
    return gather(array, work.count, work.from, static_cast<const Term*>(work.weights));
  } else if constexpr (From == term_source::function_of_update) {
    return terms(term_of_update<Term>{array});
  } else {
    return terms(term_of_element<Term>{array, work.width});
  }
}

inline scatter_options options_of(const scatter_job& work) {
  scatter_options options;
  options.width = work.width;
  options.stream = work.stream;
  options.skip_out_of_range = work.skip;
  options.scratch = work.scratch;
  options.scratch_bytes = work.scratch_bytes;
  options.initial = work.old == old_value::included   ? initial::included
                    : work.old == old_value::replaced ? initial::replaced
                                                      : initial::ignored;
  return options;
}

/// `Op` is the tag of the call, and `VariantOp` that of the config.
template <class Op, class VariantOp, class T, class Values>
cudaError_t apply_plan(scatter_job& work, T* out, Values values, const scatter_options& options) {
  using namespace detail::scattering;
  const scatter_plan& plan = *work.plan;
  if (work.tuned != nullptr) {
    planned_call<VariantOp, T, Values> forced(
        plan_access::layout(plan), arguments_of(work.cells, work.count, options), *work.tuned);
    if (out != nullptr)
      return forced.run(out, reinterpret_cast<detail::u64*>(work.positions), values);
    work.scratch_bytes = forced.scratch_bytes();
  } else if (out == nullptr) {
    work.scratch_bytes = scatter_scratch_bytes<VariantOp, T>(plan, options);
  } else if constexpr (std::is_same_v<Op, VariantOp>) {
    return scatter<Op>(out, plan, values, options);
  } else {
    return scatter_arg<Op>(out, work.positions, plan, values, options);
  }
  return cudaSuccess;
}

template <class Op, class T, bool FindsPositions, class Term, term_source From>
cudaError_t run_scatter(scatter_job& work) {
  using arg_op = std::conditional_t<std::is_same_v<Op, op::min>, op::arg_min, op::arg_max>;
  using variant_op = std::conditional_t<FindsPositions, arg_op, Op>;
  const scatter_options options = options_of(work);
  auto* const out = static_cast<T*>(work.out);
  auto values = values_of<Term, From>(work);
  if (work.plan != nullptr) return apply_plan<Op, variant_op>(work, out, values, options);
  if (work.tuned == nullptr) {
    if (out == nullptr) {
      work.scratch_bytes = scatter_scratch_bytes<variant_op, T>(work.cells, work.count, options);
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
  detail::scattering::call<variant_op, T, decltype(values)> forced(given, *work.tuned);
  if (out == nullptr) {
    work.scratch_bytes = forced.scratch_bytes();
    return forced.chosen().exists() ? cudaSuccess : cudaErrorNotSupported;
  }
  if constexpr (FindsPositions) {
    return forced.run_with_positions(out, reinterpret_cast<detail::u64*>(work.positions),
                                     work.index, values);
  } else {
    return forced.run(out, work.index, values);
  }
}

template <class A>
constexpr method_set methods_of() {
  using detail::scattering::sharing;
  if constexpr (A::shares == sharing::own_tables) {
    return A::has_atomics ? method_set::of_records
           : A::has_table ? method_set::of_records_without_atomics
                          : method_set::only_grouped;
  } else {
    return A::shares == sharing::sparse_totals ? method_set::of_exact_sums : method_set::all;
  }
}

template <class Op, class T, bool Wide, bool FindsPositions, class Term = T,
          term_source From = term_source::array>
scatter_call scatter_call_of(const char* term_type) {
  scatter_call call{nullptr,
                    build_plan,
                    FindsPositions,
                    From,
                    term_type,
                    sizeof(Term),
                    methods_of<detail::scattering::accumulator_for<Op, T, void>>()};
  if constexpr (!Wide || all_have_wide_cells) {
    call.run = run_scatter<Op, T, FindsPositions, Term, From>;
  }
  return call;
}

}  // namespace cusmith::testing

// The enclosing namespace gives `T` and `reference_type`. A `wide` case needs 16-byte atomics.
#define CUSMITH_SCATTER_ADD(name, operation, term_type, ...)                           \
  [[maybe_unused]] const bool CUSMITH_TEST_JOIN(added_, __COUNTER__) =                 \
      add_scatter_case({name, reference_type, operation, sizeof(T), nullptr, nullptr}, \
                       scatter_call_of<__VA_ARGS__>(term_type), __FILE__, __LINE__)

// Each source of terms has its own kernels, so the others are compiled only on request.
#ifdef CUSMITH_TEST_EVERY_SOURCE
#define CUSMITH_SCATTER_VARIANT(name, operation, ...)                                      \
  CUSMITH_SCATTER_ADD(name " of a constant", operation, reference_type, __VA_ARGS__, T,    \
                      term_source::constant);                                              \
  CUSMITH_SCATTER_ADD(name " of a function", operation, reference_type, __VA_ARGS__, T,    \
                      term_source::function_of_element);                                   \
  CUSMITH_SCATTER_ADD(name " of weighted rows", operation, reference_type, __VA_ARGS__, T, \
                      term_source::gathered);                                              \
  CUSMITH_SCATTER_ADD(name, operation, reference_type, __VA_ARGS__)
#else
#define CUSMITH_SCATTER_VARIANT(name, operation, ...) \
  CUSMITH_SCATTER_ADD(name, operation, reference_type, __VA_ARGS__)
#endif

#define CUSMITH_SCATTER_CASE(name, operation, tag, wide) \
  CUSMITH_SCATTER_VARIANT(name, operation, tag, T, wide, false)

#define CUSMITH_SCATTER_ARG_CASE(name, operation, tag, wide) \
  CUSMITH_SCATTER_VARIANT(name, operation, tag, T, wide, true)
