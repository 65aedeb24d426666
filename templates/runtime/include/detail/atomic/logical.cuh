// Logical operations on integers, without a loop.
//
// An unsigned min with 1 turns a cell into its truth value, and an inc with the limit 1 into the
// opposite of that.
#pragma once

#include "../platform/memory.cuh"

namespace cusmith::detail {

template <class Min, class Word, class Access>
CUSMITH_FUNCTION Word and_by_min(Word* cell, same<Word> operand, Access how) {
  return native<Min>(cell, operand != 0 ? 1 : 0, how);
}

template <class Min, class Word, class Access>
CUSMITH_FUNCTION Word or_by_min(Word* cell, same<Word> operand, Access how) {
  return operand != 0 ? exchange_word<Access>(cell, Word{1}) : native<Min>(cell, 1, how);
}

template <class Inc, class Min, class Word, class Access>
CUSMITH_FUNCTION Word xor_by_inc(Word* cell, same<Word> operand, Access how) {
  return operand != 0 ? native<Inc>(cell, 1, how) : native<Min>(cell, 1, how);
}

}  // namespace cusmith::detail
