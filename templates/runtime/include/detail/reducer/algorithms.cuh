// The algorithms of the reducers. Each ends on the right value, but a reader could see a wrong one
// meanwhile. None looks at other lanes: its caller has merged those.
//
// A loop that ends by what it reads from memory breaks up the warp (see `rejoin`), so first
// attempts stand outside their loops.
#pragma once

#include "../arithmetic/integers.cuh"
#include "../atomic/by_sign.cuh"
#include "../atomic/flushing.cuh"
#include "../atomic/narrow.cuh"
#include "../platform/memory/u128.cuh"
#include "../platform/memory/u16.cuh"
#include "../platform/memory/u64.cuh"
#include "../platform/memory/u8.cuh"

namespace cusmith::detail {

/// The same order and scope, for a step that needs the old value.
template <class Access>
using with_result = access<true, typename Access::order, typename Access::scope>;

/// A compare-and-swap loop that leaves as soon as the operand would change nothing. A read of any
/// age can tell that, since a reducer may count the update as made back then.
template <auto Merge, class Bits, class Access>
CUSMITH_FUNCTION void swap_if_changed(Bits* cell, Bits operand, Access) {
  const slot<Bits> mine(cell);
  auto seen = mine.template load<access<true, relaxed_t, block_t>>();
  const auto attempt = [&] {
    const auto expected = seen;
    const auto next = mine.put(seen, apply<Merge>(mine.get(seen), operand));
    if (next == seen) return true;
    seen = mine.template compare_and_swap<with_result<Access>>(seen, next, mine.sees_word());
    return seen == expected;
  };
  if (attempt()) return;
  while (!attempt()) continue;
}

/// Empties the cell (leaves it at the identity), merges what it held into `value`, and puts that
/// back. Returns what the put displaced, which is still to be merged unless it is the identity.
template <auto Merge, class Word, class Access>
CUSMITH_FUNCTION Word take_and_put_once(Word* cell, Word value, same<Word> identity, Access) {
  using fetch = with_result<Access>;
  const Word taken = exchange_word<fetch>(cell, identity);
  return exchange_word<fetch>(cell, apply<Merge>(taken, value));
}

/// For an operation that hardware lacks, and whose identity is neutral. A displaced value means
/// that the next take merges two values into one, so the work is linear in the updates, where a
/// compare-and-swap loop's is quadratic. A single swap is tried first, as it is quicker when it
/// works.
template <auto Merge, class Word, class Access>
CUSMITH_FUNCTION void take_and_put(Word* cell, Word value, same<Word> identity, Access how) {
  const Word seen = peek_word(cell);
  const Word next = apply<Merge>(seen, value);
  if (next == seen || compare_and_swap_word<with_result<Access>>(cell, seen, next) == seen) return;
  do {
    value = take_and_put_once<Merge>(cell, value, identity, how);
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

/// Adds each field of `operands` to that of `*word` by a 32-bit add, then takes back what carried
/// between the fields. An error lies above the field that caused it, so this ends within a word.
template <class Add, class Bits, class Access>
CUSMITH_FUNCTION void undoing_carries(u32* word, u32 operands, Access how) {
  constexpr u32 signs = broadcast(Bits(1U << (sizeof(Bits) * 8 - 1)));
  constexpr u32 below_top_field = ~0U >> sizeof(Bits) * 8;
  // A small negative operand is subtracted, which seldom borrows; adding it would mostly carry.
  CUSMITH_UNROLL
  for (size_t field = 1; field < 4 / sizeof(Bits); ++field) {
    if ((operands & below_top_field) == 0) break;
    const u32 step = operands - ((operands & signs) << 1);
    const u32 old = native<Add>(word, step, with_result<Access>{});
    const u32 got = old + step;
    const u32 wanted = ((old & ~signs) + (operands & ~signs)) ^ ((old ^ operands) & signs);
    operands = ((wanted | signs) - (got & ~signs)) ^ ((wanted ^ ~got) & signs);
  }
  if (operands != 0) native<Add>(word, operands, how);
}

/// An access by a caller that has read the cell already.
template <class Word, class Access>
struct after_reading {
  Word seen;
};

/// Float min or max by integer instructions. The cell only ever moves one way, so a read
/// of any age can rule the operand out. `WinningNan` is the NaN that both instructions keep,
/// or 0 where a NaN loses.
template <class Float, auto Merge, class Signed, class Unsigned, typename Float::bits WinningNan,
          class Word, class Access>
CUSMITH_FUNCTION void by_sign(Word* cell, Word operand, after_reading<Word, Access> read) {
  const Word seen = read.seen;
  const Word merged = Merge(seen, operand);
  if (merged == seen || (Float::is_nan(merged) && Float::is_nan(seen))) return;
  if constexpr (WinningNan != 0) {
    if (Float::is_nan(operand)) operand = WinningNan;
  } else if (Float::is_nan(seen) &&
             compare_and_swap_word<with_result<Access>>(cell, seen, operand) == seen) {
    return;  // Had the swap failed, a number would have replaced the NaN.
  }
  native_by_sign<Float, Signed, Unsigned>(cell, operand, Access{});
}

template <class Float, auto Merge, class Signed, class Unsigned, typename Float::bits WinningNan,
          class Word, class Access>
CUSMITH_FUNCTION void by_sign(Word* cell, Word operand, Access) {
  by_sign<Float, Merge, Signed, Unsigned, WinningNan>(cell, operand,
                                                      after_reading<Word, Access>{peek_word(cell)});
}

/// absmax by an unsigned max, which is right once the cell has lost its sign.
template <class Float, class Unsigned, class Word, class Access>
CUSMITH_FUNCTION void by_magnitude(Word* cell, Word operand, Access how) {
  const Word seen = peek_word(cell);
  if ((seen & Float::sign) != 0) {
    swap_if_changed<Float::absmax>(cell, operand, how);
  } else if (Float::magnitude(operand) > seen) {
    native<Unsigned>(cell, Float::magnitude(operand), how);
  }
}

/// A sum as two of half the width: whoever wraps the low half adds the carry to the high half.
template <class Add, class Word, class Access>
CUSMITH_FUNCTION void with_carry(Word* cell, Word operand, Access how) {
  using half = word<sizeof(Word) / 2>;
  auto* const halves = reinterpret_cast<half*>(cell);
  const auto parts = same_bits<two<half>>(operand);
  const half old = native<Add>(halves, parts.low, with_result<Access>{});
  const half high = parts.high + (old + parts.low < old ? 1 : 0);
  if (high != 0) native<Add>(halves + 1, high, how);
}

}  // namespace cusmith::detail
