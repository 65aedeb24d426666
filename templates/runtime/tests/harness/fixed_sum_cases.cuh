// Cases for fixed_sum.
#pragma once

#include <cusmith/api/reducer/fixed_sum.cuh>

#include "sum_cases.cuh"

namespace cusmith::testing {

/// The job's `first` is the exponent of the unit.
template <class T, int Bytes>
struct fixed_kind {
  using cell = fixed_sum<T, Bytes>;
  static_assert(sizeof(cell) == Bytes);

  CUSMITH_FUNCTION static fixed_scale scale(const job& work) {
    return fixed_scale::with_unit(static_cast<int>(work.first));
  }
  CUSMITH_FUNCTION static auto reducer(cell* cells, const job& work) {
    return make_reducer<op::fixed_sum>(cells, work.count, scale(work));
  }
  CUSMITH_FUNCTION static void update(cell& sum, T term, const job& work) {
    sum.update(term, scale(work));
  }
  CUSMITH_FUNCTION static void merge(cell&, const cell&) {}
  CUSMITH_FUNCTION static T value(const cell& sum, const job& work) {
    return sum.value(scale(work));
  }
};

}  // namespace cusmith::testing

#define CUSMITH_FIXED_SUM_CASE(name, bytes) \
  CUSMITH_TEST_ADD(check_fixed_sum,         \
                   case_of_steps<sum_call<fixed_kind<T, bytes>, T>>(name, reference_type, "add"))
