// What a scatter's case gives the harness.
#pragma once

#include <driver_types.h>

#include <cusmith/detail/scatter/tuning.cuh>

#include "cases.hpp"

namespace cusmith::testing {

/// One call. With a null `out`, it only finds `scratch_bytes`.
struct scatter_job {
  void* out;
  long long* positions;
  const int* index;
  const void* values;
  unsigned long long cells;
  unsigned long long count;
  unsigned long long width;
  bool skip;
  void* scratch;
  decltype(sizeof(0)) scratch_bytes;
  cudaStream_t stream;
  /// Null for the public call.
  const detail::scattering::tuning* tuned;
};

struct scatter_call {
  /// Null where the code is compiled for an architecture that lacks the variant.
  cudaError_t (*run)(scatter_job& work);
  bool finds_positions;
};

bool add_scatter_case(test_case subject, scatter_call call, const char* file, int line);

}  // namespace cusmith::testing
