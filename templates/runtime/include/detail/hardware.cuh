// Operations that are a hardware instruction, or for which one stands in exactly.
#pragma once

#include "floats.cuh"
#include "retry.cuh"

namespace cusmith::detail {

template <class Instruction, class T, class Access>
CUSMITH_FUNCTION T hardware(T* cell, same<T> operand, Access) {
  return same_bits<T>(modify_word<Instruction, Access>(open_cell<Access>(cell), to_word(operand)));
}

/// A bitwise instruction on the word around a narrow cell. The rest of the operand is the
/// instruction's identity, which leaves the neighbours alone.
template <class Instruction, class T, class Access>
CUSMITH_FUNCTION T masked(T* cell, same<T> operand, [[maybe_unused]] Access how) {
  if constexpr (needs_enclosing_word<T>) {
    const field<word_of<T>> mine(open_cell<Access>(cell));
    const u32 padded = mine.put(Instruction::identity, to_word(operand));
    return same_bits<T>(mine.get(modify_word<Instruction, Access>(mine.address, padded)));
  } else {
    return hardware<Instruction>(cell, operand, how);
  }
}

/// Global memory's f32 add flushes subnormals, which only a tiny operand can tell.
template <class Instruction, class T, class Access>
CUSMITH_FUNCTION T add_keeping_subnormals(T* cell, same<T> operand, Access how) {
  const u32 bits = to_word(operand);
  if (either(in_shared(cell), f32::survives_flushing(bits))) {
    return hardware<Instruction>(cell, operand, how);
  }
  if constexpr (Access::relaxed) {
    if (f32::magnitude(bits) == 0) {
      // A zero changes nothing, except that +0 turns -0 into +0.
      u32* const word = open_cell<Access>(cell);
      if (!Access::fetches && bits != 0) return operand;
      const u32 seen = Access::fetches ? load_word<Access>(word) : peek_word(word);
      if (seen != f32::sign) return same_bits<T>(seen);
      return same_bits<T>(compare_and_swap_word<Access>(word, seen, bits));
    }
  }
  return retry<f32::add>(cell, operand, how);
}

}  // namespace cusmith::detail
