// A float's minimum or maximum by an integer instruction. Non-negative floats are ordered like
// signed integers, and negative ones like unsigned integers, reversed.
#pragma once

#include "../platform/memory.cuh"

namespace cusmith::detail {

template <class Float, class Signed, class Unsigned, class Word, class Access>
CUSMITH_FUNCTION Word native_by_sign(Word* cell, Word operand, Access how) {
  return (operand & Float::sign) == 0 ? native<Signed>(cell, operand, how)
                                      : native<Unsigned>(cell, operand, how);
}

}  // namespace cusmith::detail
