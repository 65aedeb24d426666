// arg_min and arg_max: a value and its index, as one key under an integer max.
#pragma once

#include "../../detail/arithmetic/integers.cuh"
#include "../../detail/platform/instructions/max_u64.cuh"
#include "../../detail/reducer/operands.cuh"
#include "../../detail/reducer/reduction.cuh"
#include "../../detail/warp/merge_lanes.cuh"
#include "../../detail/warp/rejoin.cuh"
#include "../../op.cuh"
#include "../../options.cuh"

namespace cusmith {
namespace detail {

/// The key's high half ranks the value, with a NaN above all. The low half is the index's
/// complement, so the lowest index wins a tie, and no key is zero.
template <class Op, class T, class Index>
class arg_cell {
  static_assert(
      is_integer<Index> && (sizeof(Index) == 8 || (sizeof(Index) == 4 && sizeof(T) <= 4)),
      "an arg cell's index is an integer of 32 or 64 bits, and at least as wide as its value");

 public:
  /// The index is below 2^32 - 1 and fits an `Index`, or below 2^63 if that has 64 bits.
  template <class Given, class Scope = device_t>
  CUSMITH_FUNCTION void update(operand_of<T> value, Given index, Scope = {}) {
    static_assert(is_scope<Scope>, "after its index an arg cell takes a scope");
    static_assert(sizeof(conditional<has_cell<Op, tag_of<T>>, int, missing_reducer<Op, T>>) != 0);
    using format = arithmetic_of<T>;
    const bits given = to_word<T>(value);
    const half rank = format::is_nan(given) ? ~half{0} : half{orient(format::key(given))};
    CUSMITH_ENSURE(as_index(index) < index_limit, "an arg cell's index is negative or too large",
                   rank);
    auto key = to_word(two<half>{~static_cast<half>(as_index(index)), rank});

    using how = reducing<Scope>;
    auto* const cell = open_cell<how>(&key_);
    const auto seen = peek_word(cell);
    if (apply<later>(seen, key) == seen) return;
    const lane_set lanes = active_lanes();
    if (merge_lanes<later>(lanes, cell, key)) {
      if constexpr (sizeof(half) == 4) {
        native<max_u64>(cell, key, how{});
      } else {
        swap_if_changed<later>(cell, key, how{});
      }
    }
    rejoin(lanes);
  }

  CUSMITH_FUNCTION bool empty() const { return (key_.low | key_.high) == 0; }

  /// The winner, unless the cell is empty. A NaN comes back without its sign and payload.
  CUSMITH_FUNCTION T value() const {
    return same_bits<T>(arithmetic_of<T>::from_key(orient(static_cast<bits>(key_.high))));
  }

  /// The winner's index; all ones if the cell is empty.
  CUSMITH_FUNCTION Index index() const { return static_cast<Index>(~key_.low); }

 private:
  using bits = word_of<T>;
  using half = word_of<Index>;
  static constexpr u64 index_limit = sizeof(Index) == 8          ? u64{1} << 63
                                     : integer<Index>::is_signed ? 1U << 31
                                                                 : ~0U;

  CUSMITH_FUNCTION static bits orient(bits key) {
    return is_same<Op, op::arg_max> ? key : bits(~key);
  }

  CUSMITH_FUNCTION static two<half> later(two<half> a, two<half> b) {
    return choose(either(b.high > a.high, both(b.high == a.high, b.low > a.low)), b, a);
  }

  two<half> key_;
};

template <class T>
using index_for = conditional<(sizeof(T) > 4), u64, u32>;

}  // namespace detail

/// The least value that it was given, and that value's index. All-zero bytes are an empty cell. It
/// takes 8 bytes with a 32-bit `Index`; with a 64-bit one it takes 16, and needs 16-byte atomics.
template <class T, class Index = detail::index_for<T>>
struct arg_min : detail::arg_cell<op::arg_min, T, Index> {};

/// The same for the greatest value.
template <class T, class Index = detail::index_for<T>>
struct arg_max : detail::arg_cell<op::arg_max, T, Index> {};

}  // namespace cusmith
