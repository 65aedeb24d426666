// The device's lowest layer: atomic load, store, exchange and compare-and-swap of whole words.
#pragma once

#include "ptx.cuh"
#include "words.cuh"

namespace cusmith::detail {

template <class Access>
CUSMITH_FUNCTION void fence() {
  if constexpr (is_same<typename Access::order, seq_cst_t>) {
    CUSMITH_PTX_SCOPE("fence.sc", ";", ::)
  } else if constexpr (!Access::relaxed) {
    // CUDA 12.0 has no fence that only acquires or releases.
    CUSMITH_PTX_SCOPE("fence.acq_rel", ";", ::)
  }
}

/// PTX has no seq_cst access: it is this fence, then an acquiring or releasing one.
template <class Access>
CUSMITH_FUNCTION void begin_access() {
  if constexpr (is_same<typename Access::order, seq_cst_t>) fence<Access>();
}

template <class Access, class Word>
CUSMITH_FUNCTION Word load_word(const Word* cell) {
  return word_memory<Word, Access>::load(cell);
}

template <class Access, class Word>
CUSMITH_FUNCTION void store_word(Word* cell, Word value) {
  word_memory<Word, Access>::store(cell, value);
}

/// For words of 4 bytes and more.
template <class Access, class Word>
CUSMITH_FUNCTION Word exchange_word(Word* cell, Word value) {
  return word_memory<Word, Access>::exchange(cell, value);
}

/// For words of 2 bytes and more; returns what the cell held.
template <class Access, class Word>
CUSMITH_FUNCTION Word compare_and_swap_word(Word* cell, Word expected, Word desired) {
  return word_memory<Word, Access>::compare_and_swap(cell, expected, desired);
}

/// A read-modify-write instruction. `red` doesn't wait for memory, but it can't acquire.
template <class Instruction, class Access, class Word>
CUSMITH_FUNCTION Word modify_word(Word* cell, Word operand) {
  if constexpr (Access::fetches || Access::acquires) {
    return Instruction::template atom<Access>(cell, operand);
  } else {
    Instruction::template red<Access>(cell, operand);
    return 0;
  }
}

}  // namespace cusmith::detail
