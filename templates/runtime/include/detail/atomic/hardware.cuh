// Algorithms that are a hardware instruction, or for which one stands in exactly. Like every
// algorithm, they take a cell that `open_cell` has opened, and return its old bits.
#pragma once

#include "../arithmetic/floats.cuh"
#include "retry.cuh"

namespace cusmith::detail {

template <class Instruction, class Word, class Access>
CUSMITH_FUNCTION Word native(Word* cell, same<Word> operand, Access) {
  return modify_word<Instruction, Access>(cell, operand);
}

/// A bitwise instruction on the word around a narrow cell. The rest of the operand is the
/// instruction's identity, which leaves the neighbours alone.
template <class Instruction, class Bits, class Access>
CUSMITH_FUNCTION Bits masked(Bits* cell, same<Bits> operand, Access how) {
  if constexpr (needs_enclosing_word<Bits>) {
    const field<Bits> mine(cell);
    return mine.get(
        native<Instruction>(mine.address, mine.put(Instruction::identity, operand), how));
  } else {
    return native<Instruction>(cell, operand, how);
  }
}

/// Global memory's f32 add flushes subnormals, which only a tiny operand can tell.
template <class Instruction, class Access>
CUSMITH_FUNCTION u32 keeping_subnormals(u32* cell, u32 operand, Access how) {
  if (either(in_shared(cell), f32::survives_flushing(operand))) {
    return native<Instruction>(cell, operand, how);
  }
  if constexpr (Access::relaxed) {
    if (f32::magnitude(operand) == 0) {
      // A zero changes nothing, except that +0 turns -0 into +0.
      if (!Access::fetches && operand != 0) return operand;
      const u32 seen = Access::fetches ? load_word<Access>(cell) : peek_word(cell);
      if (seen != f32::sign) return seen;
      return compare_and_swap_word<Access>(cell, seen, operand);
    }
  }
  return retry<f32::add>(cell, operand, how);
}

// An unsigned min with 1 turns a cell into its truth value, and an inc with the limit 1 into the
// opposite of that.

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
