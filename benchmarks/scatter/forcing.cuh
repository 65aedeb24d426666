// The benchmark's one use of scatter's inside. A baseline's build leaves it out.
#pragma once

#include "variants.cuh"

namespace bench {

/// As `cusmith::scatter`, by a method other than `automatic`. Gives cudaErrorNotSupported, and
/// launches nothing, if that method can't serve the call, or is expected to take over 12 times as
/// long as the best.
template <class Op, class T, class Values>
cudaError_t scatter_by(method forced, T* out, std::size_t cells, const int* index, Values values,
                       std::size_t count, const cusmith::scatter_options& options) {
  namespace inside = cusmith::detail::scattering;
  inside::tuning tuned;
  tuned.forced_method = static_cast<inside::method>(forced);
  const inside::arguments given = inside::arguments_of(cells, count, options);
  inside::call<Op, T> call(given, tuned);
  if (call.chosen().cost > 12 * inside::call<Op, T>(given).chosen().cost)
    return cudaErrorNotSupported;
  return call.run(out, index, values);
}

}  // namespace bench
