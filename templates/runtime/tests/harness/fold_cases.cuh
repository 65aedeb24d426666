// Cases for the laws of a config's own operation, and for its atomic against a fold.
#pragma once

#include "subject.cuh"

namespace cusmith::testing {

/// Marks a case as one for the host too. Its checker takes no steps.
inline value runs_by_itself(const job&, unsigned int) { return {}; }

/// `Updater::update(table, work, i)` makes an update. If it `has_blocks`,
/// `Updater::by_blocks(work)` makes them all through a block_reducer.
template <class T, class Updater, bool Wide>
__global__ void run_updates(update_job work) {
  if constexpr (!Wide || has_wide_cells) {
    if constexpr (Updater::has_blocks) {
      if (work.way >= route::block) return Updater::by_blocks(work);
    }
    const bool staged = work.way == route::shared;
    if (staged) stage(staging(), work.table, work.cells * sizeof(T));
    auto* const table = reinterpret_cast<T*>(staged ? staging() : work.table);
    CUSMITH_NO_UNROLL
    for (unsigned int i = blockIdx.x * threads_in_block() + thread_in_block(); i < work.count;
         i += gridDim.x * threads_in_block()) {
      if (work.index[i] >= 0) Updater::update(table, work, i);
    }
    if (staged) stage(work.table, staging(), work.cells * sizeof(T));
  }
}

template <class Subject, class Updater, bool Wide>
bool add_level(const char* name, level updates, const char* file, int line) {
  using T = typename Subject::type;
  test_case made{name, "", "", sizeof(T), nullptr, nullptr};
  updates.launch = [](const update_job& work, dim3 grid, dim3 block) -> int {
    const cudaLaunchConfig_t launch{grid, block, work.shared_bytes, nullptr, nullptr, 0};
    return cudaLaunchKernelEx(&launch, run_updates<T, Updater, Wide>, work);
  };
  if constexpr (has_host_side) {
    made.on_host = runs_by_itself;
    updates.on_host = [](const update_job& work, unsigned int i) {
      if (work.index[i] >= 0) Updater::update(reinterpret_cast<T*>(work.table), work, i);
    };
  }
  made.device_can = [] {
    cudaFuncAttributes compiled{};
    cudaFuncGetAttributes(&compiled, run_updates<T, Updater, Wide>);
    return !Wide || detail::code_for{compiled.ptxVersion}.has_wide_atomics();
  };
  return add_fold_case(made, describe_subject<Subject>(), updates, file, line);
}

template <class T>
CUSMITH_FUNCTION T term_at(const update_job& work, unsigned int i) {
  return value_at<T>(work.terms + i * sizeof(T));
}

}  // namespace cusmith::testing

#define CUSMITH_LAWS_CASE(name, type, operation, subject)                \
  [[maybe_unused]] const bool CUSMITH_TEST_LOCAL(added_) =               \
      add_laws_case({name, type, operation, 0, runs_by_itself, nullptr}, \
                    describe_subject<subject>(), __FILE__, __LINE__)

// A `wide` case needs 16-byte atomics.
#define CUSMITH_ATOMIC_FOLD_CASE(name, subject, call, wide)                                 \
  struct CUSMITH_TEST_LOCAL(updater_) {                                                     \
    enum : bool { has_blocks = false };                                                     \
    template <class T>                                                                      \
    CUSMITH_FUNCTION static void update(T* table, const update_job& work, unsigned int i) { \
      call(table + work.index[i], term_at<T>(work, i));                                     \
    }                                                                                       \
  };                                                                                        \
  [[maybe_unused]] const bool CUSMITH_TEST_LOCAL(added_) =                                  \
      add_level<subject, CUSMITH_TEST_LOCAL(updater_), wide>(                               \
          name, {{route::single, route::shared}, nullptr, nullptr}, __FILE__, __LINE__)
