// The operations that come with every type that is a word.
#pragma once

#include "retry.cuh"
#include "variant.cuh"

namespace cusmith::detail {

/// Only a struct that is `like` no built-in type can have padding: see padded.cuh.
template <class T, class Arithmetic = arithmetic_of<T>>
inline constexpr bool swaps_by_value = true;

template <class T, class Access>
CUSMITH_FUNCTION T perform(op::load, volatile T* cell, Access) {
  static_assert(!is_any_of<typename Access::order, release_t, acq_rel_t>, "a load can't release");
  return same_bits<T>(load_word<Access>(open_atomic<Access>(cell)));
}

template <class T, class Access>
CUSMITH_FUNCTION void perform(op::store, volatile T* cell, Access, same<T> value) {
  static_assert(!is_any_of<typename Access::order, acquire_t, acq_rel_t>, "a store can't acquire");
  store_word<Access>(open_atomic<Access>(cell), to_word(value));
}

template <class T, class Access>
CUSMITH_FUNCTION T perform(op::exchange, volatile T* cell, Access, same<T> value) {
  const auto bits = to_word(value);
  auto* const address = open_for_update<Access>(cell);
  if constexpr (needs_enclosing_word<word_of<T>>) {
    return same_bits<T>(retry_bits<false, Access>(address, [bits](word_of<T>) { return bits; }));
  } else {
    return same_bits<T>(exchange_word<Access>(address, bits));
  }
}

template <class Access, class Bits>
CUSMITH_FUNCTION Bits compare_and_swap_bits(Bits* cell, Bits expected, Bits desired) {
  if constexpr (sizeof(Bits) == 1 && needs_enclosing_word<Bits>) {
    return slot<Bits>(cell).template compare_and_swap_cell<Access>(expected, desired);
  } else {
    return compare_and_swap_word<Access>(cell, expected, desired);
  }
}

template <class T, class Access>
CUSMITH_FUNCTION T perform(op::compare_and_swap, volatile T* cell, Access, same<T> expected,
                           same<T> desired) {
  static_assert(swaps_by_value<T>,
                "cusmith: this type may have padding, which a copy loses, so a loop on "
                "compare_and_swap might never end; use compare_exchange or fetch_update");
  return same_bits<T>(compare_and_swap_bits<Access>(open_for_update<Access>(cell),
                                                    to_word(expected), to_word(desired)));
}

/// `expected` is read and written as bytes, padding included, so the caller's next try can succeed.
template <class T, class Access>
CUSMITH_FUNCTION bool perform(op::compare_exchange, volatile T* cell, Access, same<T>& expected,
                              same<T> desired) {
  auto* const bytes = reinterpret_cast<chunk<sizeof(T)>*>(&expected);
  const auto wanted = to_word(*bytes);
  const auto found =
      compare_and_swap_bits<Access>(open_for_update<Access>(cell), wanted, to_word(desired));
  if (found == wanted) return true;
  *bytes = same_bits<chunk<sizeof(T)>>(found);
  return false;
}

// The function may be for the host alone or the device alone, like its caller.
CUSMITH_CALLS_EITHER_SIDE
template <class T, class Function>
CUSMITH_FUNCTION word_of<T> call_update(Function& function, word_of<T> old) {
  return to_word(static_cast<T>(function(same_bits<T>(old))));
}

template <class T, class Access, class Function>
CUSMITH_FUNCTION T perform(op::fetch_update, volatile T* cell, Access, Function& function) {
  const auto update = [&function](word_of<T> old) { return call_update<T>(function, old); };
  return same_bits<T>(retry_bits<false, Access, true>(open_for_update<Access>(cell), update));
}

/// Performs `Op`, if the type has these operations and its header is included.
template <class Op, class Result, class T, class Access, class... Operands>
CUSMITH_FUNCTION Result basic(volatile T* cell, Access how, Operands&... operands) {
  if constexpr (atomic_header_included<tag_of<T>> && is_power_of_two(sizeof(T))) {
    return detail::perform(Op{}, cell, how, operands...);
  } else {
    return refuse<Op, Result, T>(cell);
  }
}

}  // namespace cusmith::detail
