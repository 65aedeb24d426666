// Cases for the scatter of a config's own operation, against a fold.
#pragma once

#include "scatter_cases.cuh"
#include "subject.cuh"

namespace cusmith::testing {

template <class Subject, class Op, term_source From = term_source::array>
bool add_scatter_fold(const char* name, const char* file, int line) {
  using T = typename Subject::type;
  static const fold_subject described = describe_subject<Subject>();
  scatter_call call = scatter_call_of<Op, T, false, false, T, From>("");
  call.folds = &described;
  return add_scatter_case({name, "", "", sizeof(T), nullptr, nullptr}, call, file, line);
}

}  // namespace cusmith::testing

#define CUSMITH_SCATTER_FOLD_CASE(name, ...)               \
  [[maybe_unused]] const bool CUSMITH_TEST_LOCAL(added_) = \
      add_scatter_fold<__VA_ARGS__>(name, __FILE__, __LINE__)
