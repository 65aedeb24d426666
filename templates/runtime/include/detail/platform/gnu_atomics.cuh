// The host's atomics for GCC and clang.
#pragma once

#include "access.cuh"
#include "words.cuh"

namespace cusmith::detail {

template <class Access>
inline constexpr int host_order = is_same<typename Access::order, seq_cst_t> ? __ATOMIC_SEQ_CST
                                  : Access::acquires&& Access::releases      ? __ATOMIC_ACQ_REL
                                  : Access::acquires                         ? __ATOMIC_ACQUIRE
                                  : Access::releases                         ? __ATOMIC_RELEASE
                                                                             : __ATOMIC_RELAXED;

/// The compiler moves no plain access across these, whatever its type: a relaxed built-in on a
/// word would otherwise be taken not to touch the float that is stored there.
struct compiler_barrier {
  CUSMITH_FUNCTION compiler_barrier() { asm volatile("" ::: "memory"); }
  CUSMITH_FUNCTION ~compiler_barrier() { asm volatile("" ::: "memory"); }
};

template <class Access>
CUSMITH_FUNCTION void fence() {
  __atomic_thread_fence(host_order<Access>);
}

template <class Access, class Word>
CUSMITH_FUNCTION Word compare_and_swap_word(Word* cell, Word expected, Word desired) {
  const compiler_barrier barrier;
  if constexpr (sizeof(Word) == 16) {
    return word_memory<Word, Access>::compare_and_swap(cell, expected, desired);
  } else {
    constexpr int success = host_order<Access>;
    constexpr int failure = success == __ATOMIC_ACQ_REL   ? __ATOMIC_ACQUIRE
                            : success == __ATOMIC_RELEASE ? __ATOMIC_RELAXED
                                                          : success;
    __atomic_compare_exchange_n(cell, &expected, desired, false, success, failure);
    return expected;
  }
}

template <class Access, class Word>
CUSMITH_FUNCTION Word load_word(const Word* cell) {
  const compiler_barrier barrier;
  if constexpr (sizeof(Word) == 16) {
    return word_memory<Word, Access>::load(cell);
  } else {
    return __atomic_load_n(cell, host_order<Access>);
  }
}

/// For words of up to 8 bytes.
template <class Access, class Word>
CUSMITH_FUNCTION void store_narrow_word(Word* cell, Word value) {
  const compiler_barrier barrier;
  __atomic_store_n(cell, value, host_order<Access>);
}

}  // namespace cusmith::detail
