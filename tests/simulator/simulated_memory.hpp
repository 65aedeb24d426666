// The simulator's lowest layer, with the functions of device_memory.cuh. Only one thread runs at a
// time, so every access is sequentially consistent.
#pragma once

#include <cusmith/detail/platform/access.cuh>
#include <cusmith/detail/platform/words.cuh>

namespace cusmith::detail {

template <class Access>
void fence() {}

template <class Access>
void begin_access() {}

template <class Word, class Update>
Word update_word(Word* cell, Update update) {
  simulator::access(cell, sizeof(Word));
  const Word old = *cell;
  *cell = update(old);
  return old;
}

template <class Access, class Word>
Word load_word(const Word* cell) {
  simulator::access(cell, sizeof(Word));
  return *cell;
}

template <class Access, class Word>
void store_word(Word* cell, Word value) {
  update_word(cell, [=](Word) { return value; });
}

template <class Access, class Word>
Word exchange_word(Word* cell, Word value) {
  static_assert(sizeof(Word) >= 4, "the device has no narrower exchange");
  return update_word(cell, [=](Word) { return value; });
}

template <class Access, class Word>
Word compare_and_swap_word(Word* cell, Word expected, Word desired) {
  static_assert(sizeof(Word) >= 2, "the device has no narrower compare-and-swap");
  return update_word(cell, [=](Word old) { return old == expected ? desired : old; });
}

template <class Instruction, class Access, class Word>
Word modify_word(Word* cell, Word operand) {
  static_assert(sizeof(Word) == 4 || sizeof(Word) == 8, "the device has no such instruction");
  const Word old = update_word(cell, [=](Word seen) -> Word {
    if (Instruction::flushes && __isGlobal(cell)) return simulated_result("add.f32", seen, operand);
    return Instruction::result(seen, operand);
  });
  return Access::fetches || Access::acquires ? old : 0;
}

}  // namespace cusmith::detail
