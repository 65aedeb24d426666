// The values of a scatter that aren't stored.
#pragma once

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

#include "../../detail/scatter/dispatch/values.cuh"

namespace cusmith {

/// Values that a function makes on the device: `function(i)`, or `function(i, k)` for rows.
template <class Function>
detail::scattering::term_function<Function> terms(Function function) {
  return detail::scattering::term_function<Function>(function);
}

/// Update `i` has the row `x[from[i]]`, of the `x_rows` that `x` has.
template <class V, class From>
detail::scattering::gathered<V, From> gather(const V* x, detail::size_t x_rows, From from) {
  return {x, x_rows, from};
}

/// Update `i` has its row of `values` times `weight[i]`. A product is rounded in at least f32.
template <class Values, class Weights>
detail::scattering::weighted_values<Values, Weights> weighted(Values values, Weights weight) {
  return {values, weight};
}

/// Update `i` has `weight[i] * x[from[i]]`.
template <class V, class From, class Weights>
auto gather(const V* x, detail::size_t x_rows, From from, Weights weight) {
  return ::cusmith::weighted(::cusmith::gather(x, x_rows, from), weight);
}

}  // namespace cusmith

#endif
