// Ways to accumulate that only a reducer may use: each ends on the right value, but a reader could
// see a wrong one meanwhile.
#pragma once

#include "combine.cuh"
#include "fields.cuh"
#include "hardware.cuh"

namespace cusmith::detail {

using fetch = access<true>;
using discard = access<false>;

/// For an operation that hardware lacks. If one compare-and-swap fails, the cell is emptied (left
/// at the identity), merged in a register, and put back; whatever the put displaces is merged in
/// the same way. A displaced value means that the next take merges two values into one, so the work
/// is linear in the updates, where a compare-and-swap loop's is quadratic.
template <auto Merge, class T>
CUSMITH_FUNCTION void take_and_put(T* cell, same<T> operand, word_of<T> identity) {
  auto* const word = word_at(cell);
  const auto seen = peek_word(word);
  auto value = to_word(operand);
  if (!combine_lanes<Merge>(word, value)) return;
  if (compare_and_swap_word<fetch>(word, seen, apply<Merge>(seen, value)) == seen) return;
  do {
    const auto taken = exchange_word<fetch>(word, identity);
    value = exchange_word<fetch>(word, taken == identity ? value : apply<Merge>(taken, value));
  } while (value != identity);
}

/// Min or max of two halves by the instruction that skips NaNs. Whoever brings or displaces a NaN
/// writes one afterwards, so the last write to such a half is a NaN.
template <class Half, class Instruction, class Or, class T>
CUSMITH_FUNCTION void keeping_nans(T* cell, same<T> operand) {
  const u32 operands = to_word(operand);
  const u32 old = modify_word<Instruction, fetch>(word_at(cell), operands);
  // A magnitude above infinity's carries into its half's sign bit.
  constexpr u32 headroom = broadcast(u16(0x7FFF - Half::largest));
  const u32 nans =
      (((old & 0x7FFF7FFF) + headroom) | ((operands & 0x7FFF7FFF) + headroom)) & 0x80008000;
  if (nans != 0) modify_word<Or, discard>(word_at(cell), nans - (nans >> 15));
}

/// One vector instruction, atomic element by element. False where there is none, which is outside
/// global memory, or where flushing subnormals could alter the result.
template <class Instruction, size_t Bytes>
CUSMITH_FUNCTION bool vector_reduce(void* address, chunk<Bytes> operands) {
  bool exact = true;
  if constexpr (Instruction::flushes) {
    CUSMITH_UNROLL
    for (const u32 part : operands.parts) exact &= f32::survives_flushing(part);
  }
  if (!exact || !in_global(address)) return false;
  Instruction::red(address, operands);
  return true;
}

/// Adds each field of `operands` to that of `*word` by a 32-bit add, then takes back what carried
/// between the fields. An error lies above the field that caused it, so this ends within a word.
template <class Add, class Bits>
CUSMITH_FUNCTION void add_undoing_carries(u32* word, u32 operands) {
  constexpr u32 signs = broadcast(Bits(1U << (sizeof(Bits) * 8 - 1)));
  constexpr u32 below_top_field = ~0U >> sizeof(Bits) * 8;
  // A small negative operand is subtracted, which seldom borrows; adding it would mostly carry.
  while ((operands & below_top_field) != 0) {
    const u32 step = operands - ((operands & signs) << 1);
    const u32 old = modify_word<Add, fetch>(word, step);
    const u32 got = old + step;
    const u32 wanted = ((old & ~signs) + (operands & ~signs)) ^ ((old ^ operands) & signs);
    operands = ((wanted | signs) - (got & ~signs)) ^ ((wanted ^ ~got) & signs);
  }
  if (operands != 0) modify_word<Add, discard>(word, operands);
}

/// Float min or max by integer instructions: non-negative floats are ordered like signed integers,
/// and negative ones like unsigned integers, reversed. The cell only ever moves one way, so a read
/// of any age can rule the operand out. `WinningNan` is the NaN that both instructions keep,
/// or 0 where a NaN loses.
template <class Float, auto Merge, class Signed, class Unsigned, typename Float::bits WinningNan,
          class T>
CUSMITH_FUNCTION void by_sign(T* cell, same<T> operand) {
  auto* const word = word_at(cell);
  auto bits = to_word(operand);
  const auto seen = peek_word(word);
  const auto merged = Merge(seen, bits);
  if (merged == seen || (Float::is_nan(merged) && Float::is_nan(seen))) return;
  if constexpr (WinningNan != 0) {
    if (Float::is_nan(bits)) bits = WinningNan;
  } else if (Float::is_nan(seen) && compare_and_swap_word<fetch>(word, seen, bits) == seen) {
    return;  // Had the swap failed, a number would have replaced the NaN.
  }
  if ((bits & Float::sign) == 0) {
    modify_word<Signed, discard>(word, bits);
  } else {
    modify_word<Unsigned, discard>(word, bits);
  }
}

/// A 128-bit sum as two 64-bit ones: whoever wraps the low half adds the carry to the high half.
template <class Add, class T>
CUSMITH_FUNCTION void add_with_carry(T* cell, same<T> operand) {
  auto* const halves = reinterpret_cast<u64*>(cell);
  const auto parts = same_bits<two<u64>>(operand);
  const u64 old = modify_word<Add, fetch>(halves, parts.low);
  const u64 high = parts.high + (old + parts.low < old ? 1 : 0);
  if (high != 0) modify_word<Add, discard>(halves + 1, high);
}

/// Updates the two halves of a cell apart.
template <class Instruction, class T>
CUSMITH_FUNCTION void by_halves(T* cell, same<T> operand) {
  using half = word<sizeof(T) / 2>;
  const auto parts = same_bits<two<half>>(operand);
  const auto update = [](half* part, half bits) {
    if constexpr (Instruction::flushes) {
      add_keeping_subnormals<Instruction>(part, bits, discard{});
    } else {
      hardware<Instruction>(part, bits, discard{});
    }
  };
  update(reinterpret_cast<half*>(cell), parts.low);
  update(reinterpret_cast<half*>(cell) + 1, parts.high);
}

/// The same, by one vector instruction where that is exact.
template <class Vector, class Instruction, class T>
CUSMITH_FUNCTION void by_vector_or_halves(T* cell, same<T> operand) {
  if (!vector_reduce<Vector>(cell, same_bits<chunk<sizeof(T)>>(operand))) {
    by_halves<Instruction>(cell, operand);
  }
}

}  // namespace cusmith::detail
