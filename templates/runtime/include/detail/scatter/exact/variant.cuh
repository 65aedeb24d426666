// What a scatter of op::exact_sum includes: its route, where the compiler has CUDA's runtime.
#pragma once

#include "../variant.cuh"

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include "route.cuh"
#endif
