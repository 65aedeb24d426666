// The sums that are timed, and those who compute them.
#pragma once

#include <cuda_bf16.h>

#include "graphs.cuh"

namespace bench {

/// `out[to[i]] = the sum of weight[i] * x[from[i]]`, for rows of `width`. Unless it `gathers`,
/// update `i` has `x[i]`. The weights may be null.
template <class T, class Weight = T>
struct product {
  const graph& of;
  std::size_t width;
  bool gathers;
  T* out;
  const T* x;
  const Weight* weights;
  const Weight* sorted_weights;
};

using bf16 = __nv_bfloat16;

// Ours, in calls.cu. Those without a plan add to `out`.

/// "cusmith" has the compressed rows, as cuSPARSE does. "cusmith unsorted" reads the updates in
/// their own order.
template <class T>
std::vector<contender> gather_by_plans(const product<T>& given, bool exact);
std::vector<contender> gather_without_plan(const product<float>& given);
std::vector<contender> combine_by_plan(const product<bf16, float>& given);
std::vector<contender> combine_without_plan(const product<bf16, float>& given);
std::vector<contender> assemble_by_plan(const product<double>& given);
std::vector<contender> sum_by_offsets(const product<float>& given);
contender build_plan(const graph& given);

// The peers, in peers.cu.

/// Each algorithm of SpMM that takes the problem, or of SpMV for single elements, preprocessed.
template <class T>
std::vector<contender> cusparse(const product<T>& given);
contender gather_by_atomics(const product<float>& given);
contender assemble_by_hand(const product<double>& given);
contender cub_segmented_sum(const product<float>& given);
/// "limit", which reads all of `x` and writes all of `out`, in order.
contender read_and_write(const product<bf16, float>& given);

}  // namespace bench
