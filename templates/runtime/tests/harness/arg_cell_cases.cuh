// Cases for arg_min and arg_max.
#pragma once

#include "steps.cuh"

namespace cusmith::testing {

/// An arg cell is updated by one step, and read by another. An empty one reads as the index ~0.
template <class Cell, class T>
struct arg_call {
  static_assert(__is_trivial(Cell));

  using cell_type = Cell;
  static constexpr bool wide = sizeof(Cell) == 16;
  static constexpr bool can_privatize = false;

  template <bool Generic>
  CUSMITH_FUNCTION static value run(Cell* cells, const job& work, unsigned int i) {
    const step call = work.steps[i];
    Cell& cell = cells[call.cell];
    if (call.how == form::bare) return cell.update(from_value<T>(call.a), call.b.low), value{};
    return {value_of(cell.value()).low, cell.empty() ? ~0ULL : cell.index()};
  }
};

}  // namespace cusmith::testing

// The enclosing namespace gives `T` and `reference_type`.
#define CUSMITH_ARG_CASE(name, cell, Index) \
  CUSMITH_TEST_ADD(check_arg_cell,          \
                   case_of_steps<arg_call<cell<T, Index>, T>>(name, reference_type, #cell))
