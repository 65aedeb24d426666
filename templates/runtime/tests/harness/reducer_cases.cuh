// Cases for reducers and their cells.
#pragma once

#include <cusmith/api/reducer/block_reducer.cuh>

#include "steps.cuh"

namespace cusmith::testing {

template <class Op, class T, int RowLength, bool Wide>
struct reducer_call {
  using cell_type = T;
  static constexpr bool wide = Wide;
  static constexpr bool can_privatize = true;

  /// Rows are compiled for generic pointers only, which hold the code for every address space.
  template <bool Generic>
  CUSMITH_FUNCTION static value run(T* cells, const job& work, unsigned int i) {
    const auto target = make_reducer<Op>(cells + work.first, work.count);
    if (Generic && work.steps[i].how == form::row) {
      aligned_buffer<T, RowLength> operands;
      CUSMITH_UNROLL
      for (int k = 0; k < RowLength; ++k) operands[k] = from_value<T>(work.steps[i + k].a);
      target.update(work.steps[i].cell, operands);
    } else {
      target.update(work.steps[i].cell, from_value<T>(work.steps[i].a));
    }
    return {};
  }

  /// Flushes twice, since a flush must leave the copy clear.
  CUSMITH_DEVICE static void run_privatized(const job& work) {
    const auto target =
        make_reducer<Op>(reinterpret_cast<T*>(work.memory) + work.first, work.count);
    const block_reducer<Op, T> mine(target, reinterpret_cast<T*>(staging()));
    mine.clear();
    CUSMITH_NO_UNROLL
    for (unsigned int round = 0; round < 2; ++round) {
      for_each_step(work, [&](unsigned int i) {
        if (i / 100 % 2 == round) mine.update(work.steps[i].cell, from_value<T>(work.steps[i].a));
      });
      mine.flush();
    }
  }
};

template <class Op, class T, int RowLength, bool Wide>
test_case reducer_case(const char* name, const char* type, const char* operation) {
  test_case made = case_of_steps<reducer_call<Op, T, RowLength, Wide>>(name, type, operation);
  made.row_length = RowLength;
  return made;
}

/// For the cells that are updated by one step and read by another.
template <class Cell, class T, bool HasIndex>
struct cell_call {
  static_assert(sizeof(Cell) <= 256 && __is_trivial(Cell));

  using cell_type = Cell;
  static constexpr bool wide = false;
  static constexpr bool can_privatize = false;

  template <bool Generic>
  CUSMITH_FUNCTION static value run(Cell* cells, const job& work, unsigned int i) {
    const step call = work.steps[i];
    Cell& cell = cells[call.cell];
    value read{};
    if constexpr (HasIndex) {
      if (call.how == form::bare)
        cell.update(from_value<T>(call.a), static_cast<unsigned int>(call.b.low));
      if (call.how == form::fetch) read.high = (cell.empty() ? 1ULL << 32 : 0) | cell.index();
    } else {
      if (call.how == form::bare) cell.update(from_value<T>(call.a));
    }
    if (call.how == form::fetch) read.low = value_of(cell.value()).low;
    return read;
  }
};

}  // namespace cusmith::testing

// The enclosing namespace gives `T` and `reference_type`. A `wide` case needs 16-byte atomics.
#define CUSMITH_REDUCER_CASE(name, operation, tag, row_length, wide) \
  CUSMITH_TEST_ADD(check_reducer,                                    \
                   reducer_case<tag, T, row_length, wide>(name, reference_type, operation))

#define CUSMITH_ARG_CASE(name, cell) \
  CUSMITH_TEST_ADD(check_arg_cell,   \
                   case_of_steps<cell_call<cell<T>, T, true>>(name, reference_type, #cell))

#define CUSMITH_EXACT_SUM_CASE(name) \
  CUSMITH_TEST_ADD(check_exact_sum,  \
                   case_of_steps<cell_call<exact_sum<T>, T, false>>(name, reference_type, "add"))
