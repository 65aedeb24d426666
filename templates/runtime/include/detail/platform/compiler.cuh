// What differs between compilers, and between the host's pass and the device's.
#pragma once

// The macros are the same in every output, so that several can share a source file.
#ifndef CUSMITH_FUNCTION

#ifdef __CUDACC__
#define CUSMITH_FUNCTION __host__ __device__ __forceinline__
#define CUSMITH_DEVICE __device__ __forceinline__
#else
#define CUSMITH_FUNCTION inline
#endif

// CUSMITH_SM is the architecture being compiled (90 for sm_90), or 0 on the host.
#ifdef __CUDA_ARCH__
#define CUSMITH_SM (__CUDA_ARCH__ / 10)
#define CUSMITH_UNROLL _Pragma("unroll")
#define CUSMITH_NO_UNROLL _Pragma("unroll 1")
#else
#define CUSMITH_SM 0
#define CUSMITH_UNROLL
#define CUSMITH_NO_UNROLL
#endif

// CUSMITH_TOOLKIT is a CUDA release whose PTX may be used (1201 for 12.1). clang emits no newer PTX
// than it knows, whichever toolkit it is given.
#if defined(__CUDACC_VER_MAJOR__)
#define CUSMITH_TOOLKIT (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#elif defined(__CUDA__) && __clang_major__ >= 18
#define CUSMITH_TOOLKIT (CUDA_VERSION / 1000 * 100 + CUDA_VERSION % 1000 / 10)
#else
#define CUSMITH_TOOLKIT 0
#endif

// NVRTC has 128-bit integers only with --device-int128, and the toolkit's headers only with -I.
#if !defined(__CUDACC_RTC__) || defined(__CUDACC_RTC_INT128__)
#define CUSMITH_HAS_INT128 1
#else
#define CUSMITH_HAS_INT128 0
#endif

#if !defined(CUSMITH_CHECKED)
#define CUSMITH_REQUIRE(condition, message) static_cast<void>(sizeof(condition))
#elif defined(__CUDACC_RTC__)
#define CUSMITH_REQUIRE(condition, message) \
  ((condition) ? void() : __assertfail("cusmith: " message, __FILE__, __LINE__, __func__, 1))
#elif defined(__CUDA_ARCH__)
#define CUSMITH_REQUIRE(condition, message) \
  ((condition) ? void() : __assert_fail("cusmith: " message, __FILE__, __LINE__, __func__))
#else
#include <stdio.h>
#define CUSMITH_REQUIRE(condition, message) \
  ((condition) ? void() : (fputs("cusmith: " message "\n", stderr), __builtin_abort()))
#endif

#endif  // CUSMITH_FUNCTION

// Before a template that calls a function which may exist on the host alone or the device alone.
#ifdef __NVCC__
#define CUSMITH_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define CUSMITH_CALLS_EITHER_SIDE
#endif
