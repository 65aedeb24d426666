// Cases for reducer and block_reducer.
#pragma once

#include <cusmith/api/reducer/block_reducer.cuh>

#include "steps.cuh"

namespace cusmith::testing {

/// A block_reducer's rows have this length in every case.
constexpr int block_row_length = 2;

/// A row's operands are in idle steps, from the one that its own step's `b` names.
template <class Operand, int N>
CUSMITH_FUNCTION aligned_buffer<Operand, N> row_of(const job& work, unsigned int i) {
  aligned_buffer<Operand, N> operands;
  CUSMITH_UNROLL
  for (int k = 0; k < N; ++k)
    operands[k] = from_value<Operand>(work.steps[work.steps[i].b.low + k].a);
  return operands;
}

template <class Target>
CUSMITH_FUNCTION void update_stencil(const Target& target, const job& work, unsigned int i) {
  // What an aligned_buffer<int> is, which the config may lack.
  detail::buffer<int, stencil_length, 16> offsets;
  offsets[0] = -1;
  offsets[1] = 0;
  offsets[2] = static_cast<int>(work.steps[i].a.low);
  target.update(work.steps[i].cell + 1, offsets,
                row_of<typename Target::value_type, stencil_length>(work, i));
}

/// Runs the steps through a block_reducer, with two flushes, since a flush must leave it clear.
/// Storage of an even size goes to the constructor without `bytes`. Any other starts at an
/// odd address, between guards; the first result is set if one of them changes.
template <class Target, class Update>
CUSMITH_DEVICE void through_block_reducer(const job& work, Target target, Update update) {
  using T = typename Target::value_type;
  constexpr unsigned int guard = 5;
  const bool own_type = work.storage_bytes % 2 == 0;
  unsigned char* const last_guard = staging() + work.storage_bytes - guard;
  const bool guards = !own_type && thread_in_block() < guard;
  if (guards) staging()[thread_in_block()] = last_guard[thread_in_block()] = 0x5A;
  const auto mine = own_type
                        ? block_reducer(target, reinterpret_cast<T*>(staging()))
                        : block_reducer(target, staging() + guard, work.storage_bytes - 2 * guard);
  mine.clear();
  CUSMITH_NO_UNROLL
  for (unsigned int round = 0; round < 2; ++round) {
    for_each_step(work, [&](unsigned int i) {
      if (i / 100 % 2 == round) update(mine, i);
    });
    mine.flush();
  }
  if (guards && (staging()[thread_in_block()] != 0x5A || last_guard[thread_in_block()] != 0x5A)) {
    work.results[0].high = 1;
  }
}

/// With `RowsOnly`, it leaves single elements and block_reducer to another case.
template <class Op, class T, int RowLength, bool Wide, bool RowsOnly>
struct reducer_call {
  using cell_type = T;
  static constexpr bool wide = Wide;
  static constexpr bool can_privatize = true;

  /// Rows are compiled for generic pointers only, which hold the code for every address space.
  template <bool Generic>
  CUSMITH_FUNCTION static value run(T* cells, const job& work, unsigned int i) {
    const auto target = make_reducer<Op>(cells + work.first, work.count);
    if (Generic && work.steps[i].how == form::row) {
      target.update(work.steps[i].cell, row_of<T, RowLength>(work, i));
    } else if constexpr (!RowsOnly) {
      if (Generic && work.steps[i].how == form::stencil) {
        update_stencil(target, work, i);
      } else {
        target.update(work.steps[i].cell, from_value<T>(work.steps[i].a));
      }
    }
    return {};
  }

  CUSMITH_DEVICE static void run_privatized([[maybe_unused]] const job& work) {
    if constexpr (!RowsOnly) {
      const auto target =
          make_reducer<Op>(reinterpret_cast<T*>(work.memory) + work.first, work.count);
      through_block_reducer(work, target, [&](const auto& mine, unsigned int i) {
        if (work.steps[i].how == form::row) {
          mine.update(work.steps[i].cell, row_of<T, block_row_length>(work, i));
        } else if (work.steps[i].how == form::stencil) {
          if constexpr (RowLength * sizeof(T) >= row_bytes_with_block_stencils)
            update_stencil(mine, work, i);
        } else {
          mine.update(work.steps[i].cell, from_value<T>(work.steps[i].a));
        }
      });
    }
  }
};

template <class Op, class T, int RowLength, bool Wide, bool RowsOnly>
test_case reducer_case(const char* name, const char* type, const char* operation) {
  test_case made =
      case_of_steps<reducer_call<Op, T, RowLength, Wide, RowsOnly>>(name, type, operation);
  made.row_length = RowLength;
  return made;
}

void check_rows(const test_case& subject, bool on_device);

}  // namespace cusmith::testing

// The enclosing namespace gives `T` and `reference_type`. A `wide` case needs 16-byte atomics.
#define CUSMITH_REDUCER_CASE(name, operation, tag, row_length, wide) \
  CUSMITH_TEST_ADD(check_reducer,                                    \
                   reducer_case<tag, T, row_length, wide, false>(name, reference_type, operation))

#define CUSMITH_ROWS_CASE(name, operation, tag, row_length) \
  CUSMITH_TEST_ADD(check_rows,                              \
                   reducer_case<tag, T, row_length, false, true>(name, reference_type, operation))
