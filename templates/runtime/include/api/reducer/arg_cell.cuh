// arg_min and arg_max: a value and its index, as one 64-bit key under an integer max.
#pragma once

#include "../../detail/arithmetic/integers.cuh"
#include "../../detail/reducer/reduction.cuh"

namespace cusmith {

template <class T>
struct arg_min {
  static_assert(detail::never<T>, "add `arg_min` for this type to `reducers`");
};

template <class T>
struct arg_max {
  static_assert(detail::never<T>, "add `arg_max` for this type to `reducers`");
};

namespace detail {

/// The key's high half ranks the value, with a NaN above all. The low half is the index's
/// complement, so the lowest index wins a tie, and no key is zero.
template <class T, class Max, bool Largest>
class arg_cell {
 public:
  /// `index` is below 2^32 - 1.
  CUSMITH_FUNCTION void update(operand_of<T> value, u32 index) {
    CUSMITH_REQUIRE(index != ~0U, "an arg cell's index must be below 2^32 - 1");
    const bits given = to_word<T>(value);
    const u32 rank = Format::is_nan(given) ? ~0U : orient(Format::key(given));
    u64 key = u64{rank} << 32 | ~index;
    u64* const cell = open_cell<discard>(&key_);
    if (key > peek_word(cell) && merge_lanes<integer<u64>::max>(cell, key)) {
      modify_word<Max, discard>(cell, key);
    }
  }

  CUSMITH_FUNCTION bool empty() const { return key_ == 0; }

  /// The winner, unless the cell is empty. A NaN comes back without its sign and payload.
  CUSMITH_FUNCTION T value() const {
    return same_bits<T>(Format::from_key(orient(static_cast<bits>(key_ >> 32))));
  }

  /// The winner's index; 2^32 - 1 if the cell is empty.
  CUSMITH_FUNCTION u32 index() const { return ~static_cast<u32>(key_); }

 private:
  using bits = word_of<T>;
  using Format = arithmetic_of<T>;

  CUSMITH_FUNCTION static bits orient(bits key) { return Largest ? key : bits(~key); }

  u64 key_;
};

}  // namespace detail
}  // namespace cusmith
