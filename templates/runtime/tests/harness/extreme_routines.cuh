// A float's extreme must take effect in one step, whatever another thread puts in its cell.
#pragma once

#include <cusmith/api/atomic/basic.cuh>

#include "routines.cuh"

namespace cusmith::testing {

/// For each cell, one thread makes the update and another an exchange. `Function` is the
/// operation's, which the operation's own case holds against the reference.
template <class Op, class T, auto Function>
struct beside_exchange : routine_defaults {
  using bits = detail::word_of<T>;
  using format = detail::arithmetic_of<T>;

  static constexpr unsigned int kinds = 10;
  static constexpr unsigned int cells = kinds * kinds * kinds;
  static constexpr unsigned int scratch_bytes = 2 * cells * sizeof(T);
  static constexpr bool runs_on_host = false;

  /// Zero, two numbers, infinity and a NaN, each with both signs.
  CUSMITH_DEVICE static bits kind(unsigned int number) {
    const bits sizes[] = {0, 1, format::largest / 2, format::largest, format::largest + 5};
    return sizes[number % kinds / 2] | (number % 2 != 0 ? format::sign : 0);
  }

  CUSMITH_DEVICE static bool same(bits a, bits b) {
    return a == b || (format::is_nan(a) && format::is_nan(b));
  }

  CUSMITH_DEVICE static void run(probe test) {
    auto* const words = reinterpret_cast<bits*>(test.scratch);
    bits* const taken = words + cells;
    const unsigned int half = threads_in_block() / 2;
    const unsigned int me = thread_in_block();
    for (unsigned int i = me; i < cells; i += threads_in_block()) words[i] = kind(i);
    __syncthreads();
    CUSMITH_NO_UNROLL
    for (unsigned int first = 0; first < cells; first += half) {
      const unsigned int i = first + me % half;
      T* const cell = reinterpret_cast<T*>(words) + i;
      if (i < cells && me < half) {
        detail::modify<Op>(cell, detail::discarding<>{}, reinterpret<T>(kind(i / kinds)));
      } else if (i < cells && me < 2 * half) {
        taken[i] = as_word(atomic::exchange(cell, reinterpret<T>(kind(i / kinds / kinds))));
      }
      __syncthreads();
    }
    for (unsigned int i = me; i < cells; i += threads_in_block()) {
      const bits operand = kind(i / kinds);
      const bits put = kind(i / kinds / kinds);
      const bool update_first = same(taken[i], Function(kind(i), operand)) && same(words[i], put);
      const bool exchange_first = same(taken[i], kind(i)) && same(words[i], Function(put, operand));
      CUSMITH_EXPECT(update_first || exchange_first);
    }
  }
};

}  // namespace cusmith::testing
