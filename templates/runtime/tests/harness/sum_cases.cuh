// What the cases of exact_sum and fixed_sum share.
#pragma once

#include "reducer_cases.cuh"

namespace cusmith::testing {

/// `Kind` gives the type `cell`, and `reducer`, `update`, `merge` and `value`. A bare step's `b`
/// says which of them makes it; a row has two terms, and a fetch reads its cell.
template <class Kind, class T>
struct sum_call {
  using cell_type = typename Kind::cell;
  static_assert(__is_trivial(cell_type));

  static constexpr bool wide = false;
  static constexpr bool can_privatize = true;

  template <class Reducer>
  CUSMITH_FUNCTION static void send(const Reducer& target, const job& work, unsigned int i) {
    if (work.steps[i].how == form::row) {
      target.update(work.steps[i].cell, row_of<T, block_row_length>(work, i));
    } else {
      target.update(work.steps[i].cell, from_value<T>(work.steps[i].a));
    }
  }

  template <bool Generic>
  CUSMITH_FUNCTION static value run(cell_type* cells, const job& work, unsigned int i) {
    const step call = work.steps[i];
    if (call.how == form::fetch) return value_of(Kind::value(cells[call.cell], work));
    if (call.how == form::bare && call.b.low == by_merging) {
      Kind::merge(cells[call.cell], cells[call.a.low]);
    } else if (call.how == form::bare && call.b.low == by_the_cell) {
      Kind::update(cells[call.cell], from_value<T>(call.a), work);
    } else if constexpr (Generic) {
      send(Kind::reducer(cells, work), work, i);
    } else {
      Kind::reducer(cells, work).update(call.cell, from_value<T>(call.a));
    }
    return {};
  }

  CUSMITH_DEVICE static void run_privatized(const job& work) {
    through_block_reducer(work, Kind::reducer(reinterpret_cast<cell_type*>(work.memory), work),
                          [&](const auto& mine, unsigned int i) { send(mine, work, i); });
  }
};

}  // namespace cusmith::testing
