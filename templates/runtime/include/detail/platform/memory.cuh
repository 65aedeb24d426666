// The lowest layer of this compilation pass. All above it is the same on the host and the device.
#pragma once

#include "spaces.cuh"

#if CUSMITH_SM
#include "device_memory.cuh"
#elif defined(CUSMITH_SIMULATED_MEMORY)
#include CUSMITH_SIMULATED_MEMORY
#else
#include "host_memory.cuh"
#endif

namespace cusmith::detail {

/// Whether a `Word` is reached through its 32-bit word. A CPU has atomics of every width.
template <class Word>
inline constexpr bool needs_enclosing_word = CUSMITH_HAS_WARPS != 0 && sizeof(Word) < 4;

/// The algorithm that is one instruction. Like every algorithm, it takes a cell that `open_cell`
/// has opened, and returns its old bits.
template <class Instruction, class Word, class Access>
CUSMITH_FUNCTION Word native(Word* cell, same<Word> operand, Access) {
  return modify_word<Instruction, Access>(cell, operand);
}

/// Starts any atomic operation on `cell`, and gives the word to work on.
template <class Access, class T>
CUSMITH_FUNCTION word_of<T>* open_cell(const T* cell) {
  CUSMITH_REQUIRE(has_alignment(cell, sizeof(T)), "an atomic cell is not aligned to its size");
  CUSMITH_REQUIRE(takes_atomics(cell), "an atomic cell is in neither global nor shared memory");
  begin_access<Access>();
  return reinterpret_cast<word_of<T>*>(const_cast<T*>(cell));
}

}  // namespace cusmith::detail
