// Tells which address space a pointer is in.
#pragma once

#include "base.cuh"

namespace cusmith::detail {

/// The same address, but not visibly a char in a struct: asked for the space of one that may lie in
/// either of two, nvcc stops with "Broken function found". The stride is the size of no likely
/// struct, or the compiler would see through it. ptxas folds the zero away.
CUSMITH_FUNCTION const void* untyped(const void* pointer) {
  int zero = 0;
#if CUSMITH_SM
  asm("mov.u32 %0, 0;" : "=r"(zero));
#endif
  return static_cast<const u16(*)[32749]>(pointer) + zero;
}

// Each of these folds to a constant wherever the compiler knows where the pointer came from.

CUSMITH_FUNCTION bool in_global([[maybe_unused]] const void* pointer) {
#if CUSMITH_HAS_WARPS
  return __isGlobal(untyped(pointer));
#else
  return false;
#endif
}

/// In this block's shared memory; another block's, in a cluster, doesn't count.
CUSMITH_FUNCTION bool in_shared([[maybe_unused]] const void* pointer) {
#if CUSMITH_HAS_WARPS
  return __isShared(untyped(pointer));
#else
  return false;
#endif
}

/// False for local and constant memory, where an atomic traps. It asks for the other spaces, since
/// nvcc before 13.1 can take a global pointer for a local one when asked by __isLocal.
CUSMITH_FUNCTION bool takes_atomics([[maybe_unused]] const void* pointer) {
#if CUSMITH_HAS_CLUSTERS
  return either(in_global(pointer), __isClusterShared(untyped(pointer)));
#elif CUSMITH_HAS_WARPS
  return either(in_global(pointer), in_shared(pointer));
#else
  return true;
#endif
}

}  // namespace cusmith::detail
