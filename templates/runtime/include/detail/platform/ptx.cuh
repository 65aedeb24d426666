// Spells an instruction's order, scope and address space, which PTX wants as literal text.
//
// Each macro emits `head.order.scope.space tail` for the function's `Access` and `cell`. The
// arguments after `tail` are the asm statement's operands, in which `address` stands for the cell.
// Every macro names `tail`, since MSVC's preprocessor hands __VA_ARGS__ on as one argument.
#pragma once

#include "access.cuh"
#include "spaces.cuh"

// clang-format off
#define CUSMITH_PTX_SCOPE(head, tail, ...)                                                   \
  if constexpr (is_same<typename Access::scope, block_t>) {                                  \
    asm volatile(head ".cta" tail __VA_ARGS__ : "memory");                                   \
  } else if constexpr (is_same<typename Access::scope, cluster_t> && CUSMITH_HAS_CLUSTERS) { \
    asm volatile(head ".cluster" tail __VA_ARGS__ : "memory");                               \
  } else if constexpr (is_same<typename Access::scope, system_t>) {                          \
    asm volatile(head ".sys" tail __VA_ARGS__ : "memory");                                   \
  } else {                                                                                   \
    asm volatile(head ".gpu" tail __VA_ARGS__ : "memory");                                   \
  }

#define CUSMITH_PTX_GLOBAL(head, tail, ...)                                                  \
  {                                                                                          \
    const size_t address = __cvta_generic_to_global(cell);                                   \
    CUSMITH_PTX_SCOPE(head, ".global" tail, __VA_ARGS__)                                     \
  }

#define CUSMITH_PTX_SHARED(head, tail, ...)                                                  \
  {                                                                                          \
    const size_t address = __cvta_generic_to_shared(cell);                                   \
    CUSMITH_PTX_SCOPE(head, ".shared" tail, __VA_ARGS__)                                     \
  }

// A generic address is slower, and never becomes RED.
#define CUSMITH_PTX_GENERIC(head, tail, ...)                                                 \
  {                                                                                          \
    const size_t address = address_of(cell);                                                 \
    CUSMITH_PTX_SCOPE(head, tail, __VA_ARGS__)                                               \
  }

// The last arm is for another block's shared memory, and keeps any other space from being taken
// for this block's.
#define CUSMITH_PTX_ANYWHERE(head, tail, ...)                                                \
  if (in_global(cell)) CUSMITH_PTX_GLOBAL(head, tail, __VA_ARGS__)                           \
  else if (in_shared(cell)) CUSMITH_PTX_SHARED(head, tail, __VA_ARGS__)                      \
  else CUSMITH_PTX_GENERIC(head, tail, __VA_ARGS__)

// For `ld`.
#define CUSMITH_PTX_READ(SPACES, head, tail, ...)                                            \
  if constexpr (Access::acquires) {                                                          \
    SPACES(head ".acquire", tail, __VA_ARGS__)                                               \
  } else {                                                                                   \
    SPACES(head ".relaxed", tail, __VA_ARGS__)                                               \
  }

// For `st` and `red`.
#define CUSMITH_PTX_WRITE(SPACES, head, tail, ...)                                           \
  if constexpr (Access::releases) {                                                          \
    SPACES(head ".release", tail, __VA_ARGS__)                                               \
  } else {                                                                                   \
    SPACES(head ".relaxed", tail, __VA_ARGS__)                                               \
  }

#define CUSMITH_PTX_ATOM(SPACES, head, tail, ...)                                            \
  if constexpr (Access::acquires && Access::releases) {                                      \
    SPACES(head ".acq_rel", tail, __VA_ARGS__)                                               \
  } else if constexpr (Access::releases) {                                                   \
    SPACES(head ".release", tail, __VA_ARGS__)                                               \
  } else {                                                                                   \
    CUSMITH_PTX_READ(SPACES, head, tail, __VA_ARGS__)                                        \
  }
// clang-format on
