// The exact f32 add, on hardware that flushes subnormals.
#pragma once

#include "../arithmetic/floats.cuh"
#include "../platform/peek.cuh"
#include "by_function.cuh"

namespace cusmith::detail {

/// Global memory's f32 add flushes subnormals, which only a tiny operand can tell.
template <class Instruction, class Access>
CUSMITH_FUNCTION u32 keeping_subnormals(u32* cell, u32 operand, Access how) {
  if (either(in_shared(cell), f32::survives_flushing(operand))) {
    return native<Instruction>(cell, operand, how);
  }
  if constexpr (Access::relaxed) {
    if (f32::magnitude(operand) == 0) {
      // A zero changes nothing, except that +0 turns -0 into +0.
      if (!Access::fetches && operand != 0) return operand;
      const u32 seen = Access::fetches ? load_word<Access>(cell) : peek_word(cell);
      if (seen != f32::sign) return seen;
      return compare_and_swap_word<Access>(cell, seen, operand);
    }
  }
  return retry<f32::add>(cell, operand, how);
}

}  // namespace cusmith::detail
