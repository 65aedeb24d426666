// CUDA's keywords and built-in functions for a plain C++ compiler. Included before every case.
#pragma once

// These choose their code by __CUDACC__, so they come before it.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#include "built_ins/arithmetic.hpp"
#include "built_ins/launch.hpp"
#include "built_ins/memory.hpp"
#include "built_ins/warps.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
#define __CUDACC__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

#undef __forceinline__
#undef __noinline__
#undef __launch_bounds__
#undef __shared__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
// One host thread runs one block after another. Unlike `static`, this may follow `extern`, and it
// gathers all shared variables in one segment, which shared_memory.cpp poisons for each block.
#define __shared__ thread_local
#undef __grid_constant__
#define __grid_constant__
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#ifdef CUSMITH_SIMULATED_MEMORY
// The simulated device has the atomic instructions of SIMULATED_SM, and the host's arithmetic.
#define __CUDA_ARCH_LIST__ (SIMULATED_SM * 10)
#endif

#if defined(CUSMITH_SIMULATED_MEMORY) && SIMULATED_SM >= 90
#include <cusmith/detail/platform/features.cuh>
#undef cusmith_HAS_CLUSTERS
#undef cusmith_HAS_BF16_ATOMICS
#undef cusmith_HAS_VECTOR_ATOMICS
#undef cusmith_HAS_WIDE_ATOMICS
#define cusmith_HAS_CLUSTERS 1
#define cusmith_HAS_BF16_ATOMICS 1
#define cusmith_HAS_VECTOR_ATOMICS 1
#define cusmith_HAS_WIDE_ATOMICS 1
#endif
