// Cases for the reducer and the block_reducer of a config's own operation, against a fold.
#pragma once

#include <cusmith/api/reducer/block_reducer.cuh>

#include "fold_cases.cuh"

namespace cusmith::testing {

template <class Op, class T>
struct reducer_updater {
  static constexpr bool has_blocks = true;

  CUSMITH_FUNCTION static void update(T* table, const update_job& work, unsigned int i) {
    const auto target = make_reducer<Op>(table, work.cells);
    if (work.way != route::rows) return target.update(work.index[i], term_at<T>(work, i));
    aligned_buffer<T, 2> row;
    for (unsigned int k = 0; k < 2; ++k) row[k] = term_at<T>(work, 2 * i + k);
    if (i / 64 % 2 == 0) return target.update(work.index[i], row);
    // What an aligned_buffer<int> is, which the config may lack.
    detail::buffer<int, 2, 16> offsets;
    for (int k = 0; k < 2; ++k) offsets[k] = k - 5;
    target.update(work.index[i] + 5, offsets, row);
  }

  /// With two flushes, since a flush must leave it clear.
  CUSMITH_DEVICE static void by_blocks(const update_job& work) {
    const auto target = make_reducer<Op>(reinterpret_cast<T*>(work.table), work.cells);
    const auto mine = work.way == route::block
                          ? block_reducer(target, staging(), work.shared_bytes)
                          : block_reducer(target, reinterpret_cast<T*>(staging()));
    mine.clear();
    CUSMITH_NO_UNROLL
    for (unsigned int round = 0; round < 2; ++round) {
      CUSMITH_NO_UNROLL
      for (unsigned int i = blockIdx.x * threads_in_block() + thread_in_block(); i < work.count;
           i += gridDim.x * threads_in_block()) {
        if (work.index[i] >= 0 && i / 100 % 2 == round)
          mine.update(work.index[i], term_at<T>(work, i));
      }
      mine.flush();
    }
  }
};

template <class Subject, class Op, bool Wide>
bool add_reducer_level(const char* name, const char* file, int line) {
  using T = typename Subject::type;
  using slots = detail::partials<typename detail::parts_of<Op, T>::element>;
  const level updates{
      {route::single, route::rows, route::shared, route::block, route::block_with_array},
      nullptr,
      nullptr,
      !slots::sums_narrow_floats};
  return add_level<Subject, reducer_updater<Op, T>, Wide>(name, updates, file, line);
}

}  // namespace cusmith::testing

#define CUSMITH_REDUCER_FOLD_CASE(name, subject, tag, wide) \
  [[maybe_unused]] const bool CUSMITH_TEST_LOCAL(added_) =  \
      add_reducer_level<subject, tag, wide>(name, __FILE__, __LINE__)
