// The architecture that a constant about device code is answered for.
#pragma once

#include "compiler.cuh"

namespace cusmith::detail {

template <int First, int...>
inline constexpr int first_of = First;

/// That of this pass. The host's pass takes the oldest that nvcc compiles for, or else `Default`.
template <int Default>
#if CUSMITH_SM
inline constexpr int target_sm = CUSMITH_SM;
#elif defined(__CUDA_ARCH_LIST__)
inline constexpr int target_sm = first_of<__CUDA_ARCH_LIST__> / 10;
#else
inline constexpr int target_sm = Default;
#endif

}  // namespace cusmith::detail
