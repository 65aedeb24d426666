// Algorithms for vectors. Each part is a cell of its own, so other threads may see some parts
// updated and others not yet.
#pragma once

#include "../arithmetic/vectors.cuh"
#include "../platform/memory/u32.cuh"

namespace cusmith::detail {

/// `Variant::apply_to_part` on each part in turn.
template <class Variant, class Word, class Access>
CUSMITH_FUNCTION Word each_part(Word* cell, same<Word> operand, Access how) {
  auto each = same_bits<split<Word>>(operand);
  CUSMITH_UNROLL
  for (int k = 0; k < split<Word>::count; ++k) {
    // A seq_cst access begins with a fence. The first part had its own when the cell was opened.
    if (k != 0) begin_access<Access>();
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

}  // namespace cusmith::detail
