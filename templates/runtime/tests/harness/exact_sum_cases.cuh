// Cases for exact_sum.
#pragma once

#include <cusmith/api/reducer/exact_sum.cuh>

#include "sum_cases.cuh"

namespace cusmith::testing {

template <class T>
struct exact_kind {
  using cell = exact_sum<T>;
  static_assert(sizeof(T) != 4 || sizeof(cell) <= 96);

  CUSMITH_FUNCTION static auto reducer(cell* cells, const job& work) {
    return make_reducer<op::exact_sum>(cells, work.count);
  }
  CUSMITH_FUNCTION static void update(cell& sum, T term, const job&) { sum.update(term); }
  CUSMITH_FUNCTION static void merge(cell& sum, const cell& other) { sum.merge(other); }
  CUSMITH_FUNCTION static T value(const cell& sum, const job&) { return sum.value(); }
};

}  // namespace cusmith::testing

#define CUSMITH_EXACT_SUM_CASE(name) \
  CUSMITH_TEST_ADD(check_exact_sum,  \
                   case_of_steps<sum_call<exact_kind<T>, T>>(name, reference_type, "add"))
