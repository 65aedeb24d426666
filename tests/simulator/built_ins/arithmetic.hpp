// CUDA's integer and floating-point intrinsics.
#pragma once

#include <math.h>

#include <cstring>
#include <type_traits>

namespace simulator {

template <class To, class From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// `a + b`, rounded toward `limit`, which is an infinity.
inline double add_toward(double a, double b, double limit) {
  const double sum = a + b;
  if (!isfinite(a) || !isfinite(b)) return sum;
  if (isinf(sum)) return nextafter(sum, limit);
  if (sum == 0) return limit < 0 ? -(-a - b) : sum;
  const double lost = fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b);
  return lost != 0 && (lost < 0) == (limit < 0) ? nextafter(sum, limit) : sum;
}

}  // namespace simulator

template <class A, class B,
          class = std::enable_if_t<std::is_integral_v<A> && std::is_integral_v<B>>>
auto min(A a, B b) -> decltype(a + b) {
  return b < a ? b : a;
}
template <class A, class B,
          class = std::enable_if_t<std::is_integral_v<A> && std::is_integral_v<B>>>
auto max(A a, B b) -> decltype(a + b) {
  return b > a ? b : a;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
inline int __popc(unsigned int bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

inline unsigned int __brev(unsigned int bits) {
  unsigned int reversed = 0;
  for (int i = 0; i < 32; ++i) reversed |= (bits >> i & 1) << (31 - i);
  return reversed;
}

inline unsigned int __umulhi(unsigned int a, unsigned int b) { return 1ULL * a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(__uint128_t{a} * b >> 64);
}

inline unsigned int __funnelshift_l(unsigned int low, unsigned int high, unsigned int shift) {
  return (1ULL * high << 32 | low) << shift % 32 >> 32;
}
inline unsigned int __funnelshift_r(unsigned int low, unsigned int high, unsigned int shift) {
  return (1ULL * high << 32 | low) >> shift % 32;
}

inline unsigned int __byte_perm(unsigned int low, unsigned int high, unsigned int selector) {
  unsigned int chosen = 0;
  for (int i = 0; i < 4; ++i) {
    chosen |= ((1ULL * high << 32 | low) >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  }
  return chosen;
}

inline unsigned int __float_as_uint(float x) { return simulator::same_bits<unsigned int>(x); }
inline int __float_as_int(float x) { return simulator::same_bits<int>(x); }
inline float __uint_as_float(unsigned int x) { return simulator::same_bits<float>(x); }
inline float __int_as_float(int x) { return simulator::same_bits<float>(x); }
inline long long __double_as_longlong(double x) { return simulator::same_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return simulator::same_bits<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(unsigned int high, unsigned int low) {
  return simulator::same_bits<double>(1ULL * high << 32 | low);
}

inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline double __dadd_rd(double a, double b) { return simulator::add_toward(a, b, -INFINITY); }
inline double __dadd_ru(double a, double b) { return simulator::add_toward(a, b, INFINITY); }

inline float __double2float_rn(double x) { return static_cast<float>(x); }
inline float __double2float_rz(double x) {
  const auto nearest = static_cast<float>(x);
  return fabs(double{nearest}) > fabs(x) ? nextafterf(nearest, 0) : nearest;
}
inline double __ll2double_rn(long long x) { return static_cast<double>(x); }
inline double __ull2double_rn(unsigned long long x) { return static_cast<double>(x); }
inline long long __double2ll_rn(double x) { return llrint(x); }

// The C library declares these names, but doesn't export them.
#define __expf expf
#define __logf logf
#define __log2f log2f
// NOLINTEND(bugprone-reserved-identifier)
