// Algorithms for vectors. Each part is a cell of its own, so other threads may see some parts
// updated and others not yet.
#pragma once

#include "../arithmetic/vectors.cuh"
#include "../platform/memory/u32.cuh"

namespace cusmith::detail {

/// `Variant::apply_to_part` on each part in turn. The last goes first: it is often a padding of
/// zero, whose read would wait for the updates before it.
template <class Variant, class Word, class Access>
CUSMITH_FUNCTION Word each_part(Word* cell, same<Word> operand, Access how) {
  auto each = same_bits<split<Word>>(operand);
  CUSMITH_UNROLL
  for (int k = split<Word>::count - 1; k >= 0; --k) {
    // A seq_cst access begins with a fence. The first part had its own when the cell was opened.
    if (k != split<Word>::count - 1) begin_access<Access>();
    each.part[k] = Variant::apply_to_part(reinterpret_cast<u32*>(cell) + k, each.part[k], how);
  }
  return same_bits<Word>(each);
}

/// One vector instruction. `red` doesn't wait for memory, but it can't acquire.
template <class Instruction, class Word, class Access>
CUSMITH_FUNCTION Word whole_vector(Word* cell, same<Word> operand, Access) {
  const auto operands = same_bits<chunk<sizeof(Word)>>(operand);
  if constexpr (Access::fetches || Access::acquires) {
    return same_bits<Word>(Instruction::template atom<Access>(cell, operands));
  } else {
    Instruction::template red<Access>(cell, operands);
    return operand;
  }
}

/// The same for an instruction that flushes subnormals. It gets the whole operand, or each half,
/// whose parts can't tell.
template <class Instruction, class Variant, class Word, class Access>
CUSMITH_FUNCTION Word vector_keeping_subnormals(Word* cell, same<Word> operand, Access how) {
  if (float_vector<split<Word>::count>::survives_flushing(operand)) {
    return whole_vector<Instruction>(cell, operand, how);
  }
  if constexpr (sizeof(Word) == 8) {
    return each_part<Variant>(cell, operand, how);
  } else {
    auto* const halves = reinterpret_cast<u64*>(cell);
    auto each = same_bits<two<u64>>(operand);
    each.high = vector_keeping_subnormals<Instruction, Variant>(halves + 1, each.high, how);
    begin_access<Access>();
    each.low = vector_keeping_subnormals<Instruction, Variant>(halves, each.low, how);
    return same_bits<Word>(each);
  }
}

}  // namespace cusmith::detail
