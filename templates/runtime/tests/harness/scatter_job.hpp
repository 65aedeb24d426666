// What a scatter's case gives the harness.
#pragma once

#include <driver_types.h>

#include <memory>

#include "cases.hpp"
#include "scatter_ways.hpp"

namespace cusmith {
class scatter_plan;
}

namespace cusmith::testing {

/// `cusmith::initial`, whose header is for a CUDA compiler.
enum class old_value { included, replaced, ignored };

/// Gathered rows have weights too.
enum class term_source { array, constant, function_of_update, function_of_element, gathered };

/// One call. With a null `out`, it only finds `scratch_bytes`, and whether a forced method can
/// serve it.
struct scatter_job {
  void* out;
  long long* positions;
  const int* index;
  const void* values;
  const int* from;
  const void* weights;
  /// What all the values are, if the case passes a constant.
  value constant;
  unsigned long long cells;
  unsigned long long count;
  unsigned long long width;
  bool skip;
  old_value old;
  void* scratch;
  decltype(sizeof(0)) scratch_bytes;
  cudaStream_t stream;
  /// Null for the public call.
  const tuning* tuned;
  /// If there is one, it stands for the index.
  const scatter_plan* plan;
};

/// For the index of a job, or if they aren't null for `offsets`.
cudaError_t build_plan(const scatter_job& work, const int* offsets,
                       std::shared_ptr<scatter_plan>& plan);

struct scatter_call {
  /// Null where the code is compiled for an architecture that lacks the variant.
  cudaError_t (*run)(scatter_job& work);
  decltype(build_plan)* build;
  bool finds_positions;
  term_source from;
  /// The reference's name for the type of the terms, and its size.
  const char* term_type;
  unsigned int term_size;
  method_set methods;
  /// For an operation that the config defines.
  const struct fold_subject* folds = nullptr;
};

bool add_scatter_case(test_case subject, scatter_call call, const char* file, int line);

}  // namespace cusmith::testing
