// The host's lowest layer, with the functions of device_memory.cuh. Scopes mean nothing here.
#pragma once

#ifdef _MSC_VER
#include "msvc_atomics.cuh"
#else
#include "gnu_atomics.cuh"
#endif

namespace cusmith::detail {

template <class Access>
CUSMITH_FUNCTION void begin_access() {}

template <class Access, class Word, class Update>
CUSMITH_FUNCTION Word emulate_instruction(Word* cell, Update update) {
  // Any guess will do, and a 16-byte load can cost more than a failed swap.
  Word seen{};
  if constexpr (sizeof(Word) < 16) seen = load_word<access<true>>(cell);
  for (;;) {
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
    store_narrow_word<Access>(cell, value);
  }
}

template <class Instruction, class Access, class Word>
CUSMITH_FUNCTION Word modify_word(Word* cell, Word operand) {
  const auto update = [=](Word old) { return Word(Instruction::result(old, operand)); };
  return emulate_instruction<Access>(cell, update);
}

}  // namespace cusmith::detail
