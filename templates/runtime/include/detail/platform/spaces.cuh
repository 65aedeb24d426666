// Tells which address space a pointer is in.
#pragma once

#include "base.cuh"

namespace cusmith::detail {

#if CUSMITH_SM
/// The same address, but not visibly a char in a struct: asked for the space of one that may lie in
/// either of two, nvcc stops with "Broken function found". The stride is the size of no likely
/// struct, or the compiler would see through it. ptxas folds the zero away.
CUSMITH_FUNCTION const void* untyped(const void* pointer) {
  int zero;
  asm("mov.u32 %0, 0;" : "=r"(zero));
  return static_cast<const u16(*)[32749]>(pointer) + zero;
}
#endif

// Each of these folds to a constant wherever the compiler knows where the pointer came from.

CUSMITH_FUNCTION bool in_global([[maybe_unused]] const void* pointer) {
#if CUSMITH_SM
  return __isGlobal(untyped(pointer));
#else
  return false;
#endif
}

/// In this block's shared memory; another block's, in a cluster, doesn't count.
CUSMITH_FUNCTION bool in_shared([[maybe_unused]] const void* pointer) {
#if CUSMITH_SM
  return __isShared(untyped(pointer));
#else
  return false;
#endif
}

/// `a || b` without a branch, for tests of an address space. Where a branch on one leads, nvcc
/// takes the address to lie in that space, even if another branch leads there too.
CUSMITH_FUNCTION bool either(bool a, bool b) { return a | b; }

/// False for local and constant memory, where an atomic traps.
CUSMITH_FUNCTION bool takes_atomics([[maybe_unused]] const void* pointer) {
#if CUSMITH_SM
  return !either(__isLocal(untyped(pointer)), __isConstant(untyped(pointer)));
#else
  return true;
#endif
}

}  // namespace cusmith::detail
