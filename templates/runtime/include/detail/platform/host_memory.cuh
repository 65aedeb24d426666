// The host's lowest layer, with the functions of device_memory.cuh. Scopes mean nothing here.
#pragma once

#include "access.cuh"
#include "words.cuh"

namespace cusmith::detail {

template <class Access>
CUSMITH_FUNCTION constexpr int host_order() {
  if (is_same<typename Access::order, seq_cst_t>) return __ATOMIC_SEQ_CST;
  if (Access::acquires) return Access::releases ? __ATOMIC_ACQ_REL : __ATOMIC_ACQUIRE;
  return Access::releases ? __ATOMIC_RELEASE : __ATOMIC_RELAXED;
}

template <class Access>
CUSMITH_FUNCTION void begin_access() {}

/// The __atomic built-ins would need libatomic for 16 bytes, and x86 would need -mcx16.
inline u128 compare_and_swap_wide(u128* cell, u128 expected, u128 desired) {
#ifdef __x86_64__
  auto found = same_bits<two<u64>>(expected);
  const auto next = same_bits<two<u64>>(desired);
  asm volatile("lock cmpxchg16b %0"
               : "+m"(*cell), "+a"(found.low), "+d"(found.high)
               : "b"(next.low), "c"(next.high)
               : "cc", "memory");
  return to_word(found);
#else
  return __sync_val_compare_and_swap(cell, expected, desired);
#endif
}

/// The compiler moves no plain access across these, whatever its type: a relaxed built-in on a
/// word would otherwise be taken not to touch the float that is stored there.
struct compiler_barrier {
  CUSMITH_FUNCTION compiler_barrier() { asm volatile("" ::: "memory"); }
  CUSMITH_FUNCTION ~compiler_barrier() { asm volatile("" ::: "memory"); }
};

template <class Access, class Word>
CUSMITH_FUNCTION Word compare_and_swap_word(Word* cell, Word expected, Word desired) {
  if constexpr (sizeof(Word) == 16) {
    return compare_and_swap_wide(cell, expected, desired);
  } else {
    constexpr int success = host_order<Access>();
    constexpr int failure = success == __ATOMIC_ACQ_REL   ? __ATOMIC_ACQUIRE
                            : success == __ATOMIC_RELEASE ? __ATOMIC_RELAXED
                                                          : success;
    const compiler_barrier barrier;
    __atomic_compare_exchange_n(cell, &expected, desired, false, success, failure);
    return expected;
  }
}

template <class Access, class Word>
CUSMITH_FUNCTION Word load_word(const Word* cell) {
  if constexpr (sizeof(Word) == 16) {
    return compare_and_swap_wide(const_cast<Word*>(cell), 0, 0);
  } else {
    const compiler_barrier barrier;
    return __atomic_load_n(cell, host_order<Access>());
  }
}

template <class Access, class Word, class Update>
CUSMITH_FUNCTION Word emulate_instruction(Word* cell, Update update) {
  for (Word seen = load_word<access<true>>(cell);;) {
    const Word found = compare_and_swap_word<Access>(cell, seen, update(seen));
    if (found == seen) return seen;
    seen = found;
  }
}

template <class Access, class Word>
CUSMITH_FUNCTION Word exchange_word(Word* cell, Word value) {
  return emulate_instruction<Access>(cell, [=](Word) { return value; });
}

template <class Access, class Word>
CUSMITH_FUNCTION void store_word(Word* cell, Word value) {
  if constexpr (sizeof(Word) == 16) {
    exchange_word<Access>(cell, value);
  } else {
    const compiler_barrier barrier;
    __atomic_store_n(cell, value, host_order<Access>());
  }
}

template <class Instruction, class Access, class Word>
CUSMITH_FUNCTION Word modify_word(Word* cell, Word operand) {
  const auto update = [=](Word old) { return Word(Instruction::result(old, operand)); };
  return emulate_instruction<Access>(cell, update);
}

}  // namespace cusmith::detail
