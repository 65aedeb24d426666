// Cells of 1 and 2 bytes, which the device reaches through the 32-bit word around them.
#pragma once

#include "../arithmetic/fields.cuh"
#include "../platform/memory/u32.cuh"
#include "../platform/opaque.cuh"
#include "../platform/peek.cuh"
#include "retry.cuh"

namespace cusmith::detail {

template <class Bits>
struct slot<Bits, true> : field<Bits> {
  static constexpr bool halves = sizeof(Bits) == 2;

  CUSMITH_FUNCTION explicit slot(Bits* cell) : field<Bits>(cell) {}

  /// A word's lower half may be the end of its allocation, so it takes 16-bit instructions.
  CUSMITH_FUNCTION bool sees_word() const { return !halves || this->shift != 0; }

  template <class Access>
  CUSMITH_FUNCTION u32 load() const {
    if constexpr (!halves) {
      return load_word<Access>(this->address);
    } else {
      // Were the compiler to see that these exclude each other, it would give both loads one
      // register, and the second would wait for the first.
      const u32 hidden_shift = opaque(this->shift);
      const u32 whole = sees_word() ? load_word<Access>(this->address) : 0;
      const u32 half =
          hidden_shift == 0 ? load_word<Access>(reinterpret_cast<u16*>(this->address)) : 0;
      return whole | half;
    }
  }

  template <class Access>
  CUSMITH_FUNCTION u32 compare_and_swap(u32 expected, u32 desired,
                                        [[maybe_unused]] bool whole_word) const {
    if constexpr (!halves) {
      return compare_and_swap_word<Access>(this->address, expected, desired);
    } else {
      if (whole_word) return compare_and_swap_word<Access>(this->address, expected, desired);
      auto* const half = reinterpret_cast<u16*>(this->address);
      const u16 found = compare_and_swap_word<Access>(half, u16(expected), u16(desired));
      return (expected & 0xFFFF0000) | found;
    }
  }

  /// On the cell alone. The word's swap also fails if only a neighbour has changed, and is then
  /// tried again.
  template <class Access>
  CUSMITH_FUNCTION Bits compare_and_swap_cell(Bits expected, Bits desired) const {
    for (u32 guess = this->put(peek_word(this->address), expected);;) {
      const u32 found =
          compare_and_swap_word<Access>(this->address, guess, this->put(guess, desired));
      if (found == guess || this->get(found) != expected) return this->get(found);
      guess = found;
    }
  }
};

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

}  // namespace cusmith::detail
