// The words of an exact_sum: limbs of 64 bits, and then a word of marks.
#pragma once

#include "../platform/instructions/add_u64.cuh"
#include "../platform/instructions/or_b64.cuh"
#include "sums.cuh"

namespace cusmith::detail {

template <class Float>
struct exact_layout {
  using format = term<Float>;

  /// An update that takes a limb beyond this carries most of it into the next. That leaves room for
  /// the updates that are under way, and for adding cells as plain integers.
  static constexpr int full_bits = 50;
  /// More is added to two limbs. All the threads of a GPU then add less than 2^62 at once.
  static constexpr int most_added_bits = 43;
  static constexpr int capacity_bits = 44;
  /// The first limb's place. With it, terms from 2^-13 to 2^7 need the fewest atomics.
  static constexpr int base = format::precision > 11 ? -15 : 0;
  static constexpr int limbs =
      (format::places + format::precision - base + capacity_bits - full_bits + 31) / 32 + 1;
  static constexpr int words = limbs + 1;

  /// The most cells whose limbs can be added as integers.
  static constexpr u64 most_parts = 2048;

  // The last word has three fields: whether the cell has had any term, and each infinity. In a sum
  // of cells as integers they count the cells, which shows when the limbs may have wrapped.
  static constexpr int plus_at = 38;
  static constexpr int minus_at = 51;

  CUSMITH_FUNCTION static u64 marks_of(u32 seen) {
    return 1 | u64{(seen & plus_infinity) != 0} << plus_at |
           u64{(seen & minus_infinity) != 0} << minus_at;
  }
  CUSMITH_FUNCTION static u32 special_in(u64 marks) {
    const u64 parts = marks % (u64{1} << plus_at);
    const u64 plus = marks % (u64{1} << minus_at) >> plus_at;
    const u64 minus = marks >> minus_at;
    // A later update may set the lowest bit. A count that has overflowed shows as too many
    // infinities.
    if (parts > (most_parts | 1) || larger(plus, minus) > parts) return both_infinities;
    return (plus != 0 ? u32{plus_infinity} : 0) | (minus != 0 ? u32{minus_infinity} : 0);
  }
};

/// A range of sums.cuh, whose slots are the words of its cells.
template <class T, class Access>
struct exact_range {
  using value_type = T;
  using format = term<arithmetic_of<T>>;
  using layout = exact_layout<arithmetic_of<T>>;
  static constexpr int parts = format::parts;

  CUSMITH_FUNCTION size_t size() const { return count; }
  CUSMITH_FUNCTION size_t slots() const { return count * layout::words; }
  CUSMITH_FUNCTION u64* address(size_t slot) const { return open_cell<Access>(words + slot); }

  CUSMITH_FUNCTION bool split(size_t index, word_of<T> bits, size_t& slot,
                              amounts<parts>& added) const {
    const format value(bits);
    if (value.place == format::places) {
      mark(index, format::special_of(bits));
      return false;
    }
    slot = index * layout::words + static_cast<u32>(value.place - layout::base) / 32;
    added = value.at(value.place - layout::base);
    return value.digits != 0;
  }

  /// The limb after the `N` from `slot` is in the same cell.
  template <int N>
  CUSMITH_FUNCTION void add(size_t slot, amounts<N> added) const {
    amount results[N + 1];
    amount carry = 0;
    bool first = false;
    CUSMITH_UNROLL
    for (int k = 0; k <= N; ++k) {
      amount part = carry + (k < N ? added.each[k % N] : 0);
      carry = fits(part, layout::most_added_bits) ? 0 : carry_out(part);
      results[k] = part != 0 ? add_to(slot + k, part) : 0;
      first |= both(part != 0, results[k] == part);
    }
    if (first) mark(slot / layout::words, 0);
    CUSMITH_UNROLL
    for (int k = 0; k <= N; ++k) {
      if (!fits(results[k], layout::full_bits)) carry_from(slot + k);
    }
  }

  CUSMITH_FUNCTION void add_carry(size_t slot, amount carry) const {
    add_whole(slot + 1, shifted_up(carry, 32));
  }

  /// From the top down, so that `other` may be the cell itself.
  CUSMITH_FUNCTION void merge(size_t index, const u64* other) const {
    if (const u32 seen = layout::special_in(other[layout::limbs])) mark(index, seen);
    add_whole(index * layout::words + layout::limbs - 1,
              static_cast<amount>(other[layout::limbs - 1]));
    CUSMITH_NO_UNROLL
    for (int k = layout::limbs - 2; k >= 0; --k) {
      add(index * layout::words + k, amounts<1>{{static_cast<amount>(other[k])}});
    }
  }

  u64* words;
  size_t count;

 private:
  CUSMITH_FUNCTION static bool fits(amount value, int bits) {
    return (static_cast<u64>(value) + (u64{1} << bits)) >> (bits + 1) == 0;
  }

  /// Whoever finds a limb at zero may have brought the cell's first term, and marks it with 0.
  CUSMITH_FUNCTION void mark(size_t index, u32 seen) const {
    native<or_b64>(address(index * layout::words + layout::limbs), layout::marks_of(seen),
                   Access{});
  }

  /// Gives the limb's new value.
  CUSMITH_FUNCTION amount add_to(size_t slot, amount added) const {
    const auto bits = static_cast<u64>(added);
    return static_cast<amount>(native<add_u64>(address(slot), bits, with_result<Access>{}) + bits);
  }

  CUSMITH_FUNCTION void add_whole(size_t slot, amount added) const {
    if (added == 0) return;
    const amount result = add_to(slot, added);
    if (result == added) mark(slot / layout::words, 0);
    if (!fits(result, layout::full_bits)) carry_from(slot);
  }

  /// The top limb has nowhere to carry to, so a cell that passes its capacity reads as NaN.
  CUSMITH_FUNCTION void carry_from(size_t slot) const {
    CUSMITH_NO_UNROLL
    for (; slot % layout::words != layout::limbs - 1; ++slot) {
      auto taken = static_cast<amount>(exchange_word<with_result<Access>>(address(slot), u64{0}));
      const amount carry = carry_out(taken);
      add_to(slot, taken);
      if (fits(add_to(slot + 1, carry), layout::full_bits)) return;
    }
    mark(slot / layout::words, both_infinities);
  }
};

}  // namespace cusmith::detail
