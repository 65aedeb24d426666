// What differs between compilers, and between the host's pass and the device's.
#pragma once

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "cusmith needs sm_70 or later. Name your GPU to nvcc or NVRTC, as in -arch=sm_90."
#endif

#ifdef __CUDACC__
// With -G, every inlined variable keeps a register, and a kernel soon has too many to launch.
#if !defined(__CUDA_ARCH__) || (defined(__CUDACC_DEBUG__) && !defined(__CUDACC_RDC__))
#define CUSMITH_FUNCTION __host__ __device__ inline
#define CUSMITH_DEVICE __device__ inline
#else
#define CUSMITH_FUNCTION __host__ __device__ __forceinline__
#define CUSMITH_DEVICE __device__ __forceinline__
#endif
#else
#define CUSMITH_FUNCTION inline
#endif

// MSVC has no such attribute, and needs none: it never takes two types not to overlap.
#ifdef _MSC_VER
#define CUSMITH_PRAGMA(text) __pragma(text)
#define CUSMITH_MAY_ALIAS
#else
#define CUSMITH_PRAGMA(text) _Pragma(#text)
#define CUSMITH_MAY_ALIAS __attribute__((may_alias))
#endif

// CUSMITH_SM is the architecture being compiled (90 for sm_90), or 0 on the host.
#ifdef __CUDA_ARCH__
#define CUSMITH_SM (__CUDA_ARCH__ / 10)
#define CUSMITH_UNROLL CUSMITH_PRAGMA(unroll)
#define CUSMITH_NO_UNROLL CUSMITH_PRAGMA(unroll 1)
#else
#define CUSMITH_SM 0
#define CUSMITH_UNROLL
#define CUSMITH_NO_UNROLL
#endif

// Whether threads are the lanes of warps, and memory has address spaces: on the device, and in
// the tests' simulator of one, which has CUDA's built-in functions but can't run PTX.
#if defined(__CUDA_ARCH__) || defined(CUSMITH_SIMULATED_MEMORY)
#define CUSMITH_HAS_WARPS 1
#else
#define CUSMITH_HAS_WARPS 0
#endif

// CUSMITH_TOOLKIT is a CUDA release whose PTX may be used (1201 for 12.1). clang emits no newer PTX
// than it knows, whichever toolkit it is given.
#if defined(__CUDACC_VER_MAJOR__)
#define CUSMITH_TOOLKIT (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#elif defined(__CUDA__) && __clang_major__ >= 19
#define CUSMITH_TOOLKIT (CUDA_VERSION / 1000 * 100 + CUDA_VERSION % 1000 / 10)
#elif defined(__CUDA__) && __clang_major__ == 18
#define CUSMITH_TOOLKIT (CUDA_VERSION < 12030 ? 1200 + CUDA_VERSION % 1000 / 10 : 1203)
#else
#define CUSMITH_TOOLKIT 0
#endif

// MSVC has no 128-bit integers, and NVRTC has them only with --device-int128.
#if defined(__CUDACC_RTC__) ? defined(__CUDACC_RTC_INT128__) : defined(__SIZEOF_INT128__)
#define CUSMITH_HAS_INT128 1
#else
#define CUSMITH_HAS_INT128 0
#endif

#if defined(_WIN32) || defined(_WIN64)
#define CUSMITH_LONG_BITS 32
#else
#define CUSMITH_LONG_BITS 64
#endif

// Before a template that calls a function which may exist on the host alone or the device alone.
#ifdef __NVCC__
#define CUSMITH_CALLS_EITHER_SIDE CUSMITH_PRAGMA(nv_exec_check_disable)
#else
#define CUSMITH_CALLS_EITHER_SIDE
#endif

// Keeps a project's stricter warnings out of the headers, as they are kept out of the toolkit's. No
// choice of names could satisfy -Wshadow, since any of them may be a global of the user's.
// clang-format off
#ifdef __GNUC__
#define CUSMITH_BEGIN_HEADER                     \
  _Pragma("GCC diagnostic push")                 \
  _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
  _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define CUSMITH_END_HEADER _Pragma("GCC diagnostic pop")
#else
#define CUSMITH_BEGIN_HEADER
#define CUSMITH_END_HEADER
#endif
// clang-format on
