// For the instructions that lose updates in another block's shared memory.
#pragma once

#include "ptx.cuh"

// clang-format off
// For a cell that is known to be in global memory, or in this block's shared memory.
#define CUSMITH_PTX_GLOBAL_OR_SHARED(head, tail, ...)                                        \
  if (in_global(cell)) CUSMITH_PTX_GLOBAL(head, tail, __VA_ARGS__)                           \
  else CUSMITH_PTX_SHARED(head, tail, __VA_ARGS__)
// clang-format on

namespace cusmith::detail {

CUSMITH_FUNCTION bool is_remote(const void* cell) {
  return !either(in_global(cell), in_shared(cell));
}

#if CUSMITH_SM
// clang-format off
/// An instruction as a compare-and-swap loop, at a generic address.
template <class Instruction, class Access>
CUSMITH_FUNCTION u64 emulate_instruction(u64* cell, u64 operand) {
  u64 found;
  CUSMITH_PTX_GENERIC("ld.relaxed", ".b64 %0, [%1];", : "=l"(found) : "l"(address))
  for (;;) {
    const u64 seen = found;
    CUSMITH_PTX_ATOM(CUSMITH_PTX_GENERIC, "atom", ".cas.b64 %0, [%1], %2, %3;",
                     : "=l"(found) : "l"(address), "l"(seen), "l"(Instruction::result(seen, operand)))
    if (found == seen) return seen;
  }
}
// clang-format on
#endif

}  // namespace cusmith::detail
