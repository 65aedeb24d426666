// Algorithms that only a reducer may use: each ends on the right value, but a reader could see a
// wrong one meanwhile.
#pragma once

#include "../atomic/hardware.cuh"
#include "merge_lanes.cuh"

namespace cusmith::detail {

/// For an operation that hardware lacks. If one compare-and-swap fails, the cell is emptied (left
/// at the identity), merged in a register, and put back; whatever the put displaces is merged in
/// the same way. A displaced value means that the next take merges two values into one, so the work
/// is linear in the updates, where a compare-and-swap loop's is quadratic.
template <auto Merge, class Word, class Access>
CUSMITH_FUNCTION void take_and_put(Word* cell, Word value, same<Word> identity, Access) {
  using fetch = with_result<Access>;
  const Word seen = peek_word(cell);
  if (!merge_lanes<Merge>(cell, value)) return;
  if (compare_and_swap_word<fetch>(cell, seen, apply<Merge>(seen, value)) == seen) return;
  do {
    const Word taken = exchange_word<fetch>(cell, identity);
    value = exchange_word<fetch>(cell, taken == identity ? value : apply<Merge>(taken, value));
  } while (value != identity);
}

/// Min or max of two halves by the instruction that skips NaNs. Whoever brings or displaces a NaN
/// writes one afterwards, so the last write to such a half is a NaN.
template <class Half, class Instruction, class Or, class Access>
CUSMITH_FUNCTION void keeping_nans(u32* cell, u32 operands, Access how) {
  const u32 old = native<Instruction>(cell, operands, with_result<Access>{});
  // A magnitude above infinity's carries into its half's sign bit.
  constexpr u32 headroom = broadcast(u16(0x7FFF - Half::largest));
  const u32 nans =
      (((old & 0x7FFF7FFF) + headroom) | ((operands & 0x7FFF7FFF) + headroom)) & 0x80008000;
  if (nans != 0) native<Or>(cell, nans - (nans >> 15), how);
}

/// One vector instruction, atomic element by element. False where there is none, which is outside
/// global memory, or where flushing subnormals could alter the result.
template <class Instruction, size_t Bytes, class Access>
CUSMITH_FUNCTION bool vector_reduce(void* address, chunk<Bytes> operands, Access) {
  bool exact = true;
  if constexpr (Instruction::flushes) {
    CUSMITH_UNROLL
    for (const u32 part : operands.parts) exact &= f32::survives_flushing(part);
  }
  if (!exact || !in_global(address)) return false;
  Instruction::template red<Access>(address, operands);
  return true;
}

/// Adds each field of `operands` to that of `*word` by a 32-bit add, then takes back what carried
/// between the fields. An error lies above the field that caused it, so this ends within a word.
template <class Add, class Bits, class Access>
CUSMITH_FUNCTION void undoing_carries(u32* word, u32 operands, Access how) {
  constexpr u32 signs = broadcast(Bits(1U << (sizeof(Bits) * 8 - 1)));
  constexpr u32 below_top_field = ~0U >> sizeof(Bits) * 8;
  // A small negative operand is subtracted, which seldom borrows; adding it would mostly carry.
  while ((operands & below_top_field) != 0) {
    const u32 step = operands - ((operands & signs) << 1);
    const u32 old = native<Add>(word, step, with_result<Access>{});
    const u32 got = old + step;
    const u32 wanted = ((old & ~signs) + (operands & ~signs)) ^ ((old ^ operands) & signs);
    operands = ((wanted | signs) - (got & ~signs)) ^ ((wanted ^ ~got) & signs);
  }
  if (operands != 0) native<Add>(word, operands, how);
}

/// Float min or max by integer instructions: non-negative floats are ordered like signed integers,
/// and negative ones like unsigned integers, reversed. The cell only ever moves one way, so a read
/// of any age can rule the operand out. `WinningNan` is the NaN that both instructions keep,
/// or 0 where a NaN loses.
template <class Float, auto Merge, class Signed, class Unsigned, typename Float::bits WinningNan,
          class Word, class Access>
CUSMITH_FUNCTION void by_sign(Word* cell, Word operand, Access how) {
  const Word seen = peek_word(cell);
  const Word merged = Merge(seen, operand);
  if (merged == seen || (Float::is_nan(merged) && Float::is_nan(seen))) return;
  if constexpr (WinningNan != 0) {
    if (Float::is_nan(operand)) operand = WinningNan;
  } else if (Float::is_nan(seen) &&
             compare_and_swap_word<with_result<Access>>(cell, seen, operand) == seen) {
    return;  // Had the swap failed, a number would have replaced the NaN.
  }
  if ((operand & Float::sign) == 0) {
    native<Signed>(cell, operand, how);
  } else {
    native<Unsigned>(cell, operand, how);
  }
}

/// A 128-bit sum as two 64-bit ones: whoever wraps the low half adds the carry to the high half.
template <class Add, class Access>
CUSMITH_FUNCTION void with_carry(u128* cell, u128 operand, Access how) {
  auto* const halves = reinterpret_cast<u64*>(cell);
  const auto parts = same_bits<two<u64>>(operand);
  const u64 old = native<Add>(halves, parts.low, with_result<Access>{});
  const u64 high = parts.high + (old + parts.low < old ? 1 : 0);
  if (high != 0) native<Add>(halves + 1, high, how);
}

/// Updates the two halves of a cell apart.
template <class Instruction, class Word, class Access>
CUSMITH_FUNCTION void by_halves(Word* cell, Word operand, Access how) {
  using half = word<sizeof(Word) / 2>;
  const auto parts = same_bits<two<half>>(operand);
  const auto update = [how](half* part, half bits) {
    if constexpr (Instruction::flushes) {
      keeping_subnormals<Instruction>(part, bits, how);
    } else {
      native<Instruction>(part, bits, how);
    }
  };
  update(reinterpret_cast<half*>(cell), parts.low);
  update(reinterpret_cast<half*>(cell) + 1, parts.high);
}

/// The same, by one vector instruction where that is exact.
template <class Vector, class Instruction, class Word, class Access>
CUSMITH_FUNCTION void by_vector_or_halves(Word* cell, Word operand, Access how) {
  if (!vector_reduce<Vector>(cell, same_bits<chunk<sizeof(Word)>>(operand), how)) {
    by_halves<Instruction>(cell, operand, how);
  }
}

}  // namespace cusmith::detail
