// The operations that every atomic type has.
#pragma once

#include "retry.cuh"
#include "variant.cuh"

namespace cusmith::detail {

template <class T, class Access>
CUSMITH_FUNCTION T load(const T* cell, Access) {
  static_assert(!is_any_of<typename Access::order, release_t, acq_rel_t>, "a load can't release");
  return same_bits<T>(load_word<Access>(open_atomic<Access>(cell)));
}

template <class T, class Access>
CUSMITH_FUNCTION void store(T* cell, same<T> value, Access) {
  static_assert(!is_any_of<typename Access::order, acquire_t, acq_rel_t>, "a store can't acquire");
  store_word<Access>(open_atomic<Access>(cell), to_word(value));
}

template <class T, class Access>
CUSMITH_FUNCTION T exchange(T* cell, same<T> value, Access) {
  const auto bits = to_word(value);
  auto* const address = open_atomic<Access>(cell);
  if constexpr (needs_enclosing_word<word_of<T>>) {
    return same_bits<T>(retry_bits<false, Access>(address, [bits](word_of<T>) { return bits; }));
  } else {
    return same_bits<T>(exchange_word<Access>(address, bits));
  }
}

template <class Access, class Bits>
CUSMITH_FUNCTION Bits compare_and_swap_bits(Bits* cell, Bits expected, Bits desired) {
  if constexpr (sizeof(Bits) == 1 && needs_enclosing_word<Bits>) {
    // A change in the neighbours alone is no failure.
    const field<Bits> mine(cell);
    for (u32 guess = mine.put(peek_word(mine.address), expected);;) {
      const u32 found =
          compare_and_swap_word<Access>(mine.address, guess, mine.put(guess, desired));
      if (found == guess || mine.get(found) != expected) return mine.get(found);
      guess = found;
    }
  } else {
    return compare_and_swap_word<Access>(cell, expected, desired);
  }
}

template <class T, class Access>
CUSMITH_FUNCTION T compare_and_swap(T* cell, same<T> expected, same<T> desired, Access) {
  return same_bits<T>(compare_and_swap_bits<Access>(open_atomic<Access>(cell), to_word(expected),
                                                    to_word(desired)));
}

/// `expected` is read and written as bytes, padding included, so the caller's next try can succeed.
template <class T, class Access>
CUSMITH_FUNCTION bool compare_exchange(T* cell, T& expected, same<T> desired, Access) {
  auto* const bytes = reinterpret_cast<chunk<sizeof(T)>*>(&expected);
  const auto wanted = to_word(*bytes);
  const auto found =
      compare_and_swap_bits<Access>(open_atomic<Access>(cell), wanted, to_word(desired));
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

template <class T, class Function, class Access>
CUSMITH_FUNCTION T fetch_update(T* cell, Function& function, Access) {
  const auto update = [&function](word_of<T> old) { return call_update<T>(function, old); };
  return same_bits<T>(retry_bits<false, Access>(open_atomic<Access>(cell), update));
}

}  // namespace cusmith::detail
