// What every header shares: the compiler's abilities, a few type traits, and checked preconditions.
// NVRTC has no standard library, so nothing here includes one.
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

namespace cusmith::detail {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using size_t = decltype(sizeof(0));
using ptrdiff_t = decltype(static_cast<char*>(nullptr) - static_cast<char*>(nullptr));

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <class T, class... Candidates>
inline constexpr bool is_any_of = (is_same<T, Candidates> || ...);

/// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

template <bool Condition, class Then, class Else>
struct choice {
  using type = Then;
};
template <class Then, class Else>
struct choice<false, Then, Else> {
  using type = Else;
};
template <bool Condition, class Then, class Else>
using conditional = typename choice<Condition, Then, Else>::type;

/// `T`, in a parameter that takes no part in deduction.
template <class T>
using same = conditional<true, T, void>;

template <bool Condition>
struct enabler {};
template <>
struct enabler<true> {
  using type = int;
};
template <bool Condition>
using enable_if = typename enabler<Condition>::type;

/// An operand of an integer cell: a `T` that refuses to be made by truncating a float.
template <class T>
struct whole {
  CUSMITH_FUNCTION constexpr whole(T operand) : value(operand) {}
  template <class Float, enable_if<is_any_of<Float, float, double, long double>> = 0>
  CUSMITH_FUNCTION whole(Float an_integer_cell_takes_no_floating_operand) = delete;
  CUSMITH_FUNCTION constexpr operator T() const { return value; }

  T value;
};

template <class T>
CUSMITH_FUNCTION constexpr T smaller(T a, same<T> b) {
  return b < a ? b : a;
}

template <class T>
CUSMITH_FUNCTION constexpr T larger(T a, same<T> b) {
  return b > a ? b : a;
}

CUSMITH_FUNCTION constexpr bool is_power_of_two(size_t n) { return n != 0 && (n & (n - 1)) == 0; }

CUSMITH_FUNCTION constexpr size_t round_up(size_t n, size_t unit) {
  return (n + unit - 1) / unit * unit;
}

CUSMITH_FUNCTION constexpr bool in_bounds(size_t index, size_t count) { return index < count; }

CUSMITH_FUNCTION size_t address_of(const void* pointer) {
  return reinterpret_cast<size_t>(pointer);
}

CUSMITH_FUNCTION bool has_alignment(const void* pointer, size_t alignment) {
  return address_of(pointer) % alignment == 0;
}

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
