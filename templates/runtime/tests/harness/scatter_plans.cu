// Builds the plans of all cases, so that no other file has to compile CUB.
#undef CUSMITH_NO_CUB

#include <cusmith/api/scatter/plan.cuh>

#include "scatter_job.hpp"

namespace cusmith::testing {

cudaError_t build_plan(const scatter_job& work, const int* offsets,
                       std::shared_ptr<scatter_plan>& plan) {
  using detail::scattering::plan_access;
  plan = std::make_shared<scatter_plan>();
  scatter_options options;
  options.skip_out_of_range = work.skip;
  if (work.tuned == nullptr) {
    return offsets != nullptr ? plan->build_from_offsets(work.cells, offsets, work.count, options)
                              : plan->build(work.cells, work.index, work.count, options);
  }
  detail::scattering::plan_builder<> builder(
      detail::scattering::arguments_of(work.cells, work.count, options), *work.tuned);
  return offsets != nullptr
             ? builder.cut(offsets, plan_access::memory(*plan), plan_access::layout(*plan))
             : builder.sort(work.index, plan_access::memory(*plan), plan_access::layout(*plan));
}

}  // namespace cusmith::testing
