// Comes before a custom type's header, and has each of its expressions compiled only once. Inlined
// copies could round differently: a compiler fuses a multiply with an add in one and not in
// another.
#pragma once

#include <cusmith/detail/platform/custom_types.cuh>

#undef CUSMITH_EXPRESSION
#define CUSMITH_EXPRESSION __host__ __device__ __attribute__((noinline))
