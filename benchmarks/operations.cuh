// Each operation as cusmith, the CUDA built-in, cuda::atomic_ref and plain C++ spell it.
#pragma once

#include <cuda/atomic>
#include <cusmith/atomic.cuh>
#include <cusmith/reducer.cuh>
#include <type_traits>

namespace bench {

template <class T>
constexpr bool is_half = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;
template <class T>
constexpr bool is_fp8 = std::is_same_v<T, __nv_fp8_e4m3> || std::is_same_v<T, __nv_fp8_e5m2>;
template <class T>
constexpr bool is_pair = std::is_same_v<T, __half2> || std::is_same_v<T, __nv_bfloat162>;
template <class T>
constexpr bool is_complex = std::is_same_v<T, float2> || std::is_same_v<T, double2>;
template <class T>
constexpr bool is_integer = std::is_integral_v<T> || std::is_same_v<T, __uint128_t>;

template <class T>
__device__ T from_float(float x) {
  if constexpr (is_integer<T>) {
    return static_cast<T>(static_cast<int>(x));
  } else if constexpr (is_pair<T>) {
    return T(x, x);
  } else if constexpr (is_complex<T>) {
    return {x, (x * x - 1) / 2};
  } else {
    return static_cast<T>(x);
  }
}

template <class T, class Function>
__device__ T arithmetic(T a, T b, Function function) {
  if constexpr (is_fp8<T>) {
    return T(function(static_cast<float>(a), static_cast<float>(b)));
  } else {
    return static_cast<T>(function(a, b));
  }
}

template <class T>
__device__ T sum(T a, T b) {
  if constexpr (is_complex<T>) {
    return {a.x + b.x, a.y + b.y};
  } else {
    return arithmetic(a, b, [](auto x, auto y) { return x + y; });
  }
}

template <class T>
__device__ T product(T a, T b) {
  if constexpr (is_complex<T>) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  } else {
    return arithmetic(a, b, [](auto x, auto y) { return x * y; });
  }
}

template <bool Largest, class T>
__device__ T extreme(T a, T b) {
  if constexpr (is_pair<T>) {
    return Largest ? __hmax2(a, b) : __hmin2(a, b);
  } else {
    return arithmetic(a, b, [](auto x, auto y) { return (Largest ? y > x : y < x) ? y : x; });
  }
}

template <class T>
__device__ T larger_magnitude(T a, T b) {
  if constexpr (std::is_same_v<T, double>) {
    return fmax(fabs(a), fabs(b));
  } else {
    return static_cast<T>(fmaxf(fabsf(static_cast<float>(a)), fabsf(static_cast<float>(b))));
  }
}

/// What an operation's operands should be like.
enum class operands { terms, factors, candidates, any_bits, positive, limit, half_zero };

// A built-in or member named `none` doesn't exist, so its overload drops out.
#define BENCH_OPERATION(name, ours, kind, built_in_name, member, ...)                      \
  struct name {                                                                            \
    static constexpr const char* label = #ours;                                            \
    static constexpr operands wants = operands::kind;                                      \
    template <class T>                                                                     \
    __device__ static T plain([[maybe_unused]] T a, T b) {                                 \
      return static_cast<T>(__VA_ARGS__);                                                  \
    }                                                                                      \
    template <class T>                                                                     \
    __device__ static void by_cusmith(T* cell, T b) {                                      \
      cusmith::atomic::ours(cell, b);                                                      \
    }                                                                                      \
    template <class T>                                                                     \
    __device__ static auto by_built_in(T* cell, T b) -> decltype(built_in_name(cell, b)) { \
      return built_in_name(cell, b);                                                       \
    }                                                                                      \
    template <class Reference, class T>                                                    \
    __device__ static auto by_reference(Reference cell, T b) -> decltype(cell.member(b)) { \
      return cell.member(b, cuda::memory_order_relaxed);                                   \
    }                                                                                      \
  }

BENCH_OPERATION(add, add, terms, atomicAdd, fetch_add, sum(a, b));
BENCH_OPERATION(sub, sub, terms, atomicSub, fetch_sub, a - b);
BENCH_OPERATION(mul, mul, factors, none, none, product(a, b));
BENCH_OPERATION(add_sat, add_sat, positive, none, none, T(a + b) < a ? T(~T{}) : T(a + b));
BENCH_OPERATION(minimum, min, candidates, atomicMin, fetch_min, extreme<false>(a, b));
BENCH_OPERATION(maximum, max, candidates, atomicMax, fetch_max, extreme<true>(a, b));
BENCH_OPERATION(number_minimum, fmin, candidates, none, fetch_min, extreme<false>(a, b));
BENCH_OPERATION(number_maximum, fmax, candidates, none, fetch_max, extreme<true>(a, b));
BENCH_OPERATION(absmax, absmax, candidates, none, none, larger_magnitude(a, b));
BENCH_OPERATION(bit_and, bit_and, any_bits, atomicAnd, fetch_and, a& b);
BENCH_OPERATION(bit_or, bit_or, any_bits, atomicOr, fetch_or, a | b);
BENCH_OPERATION(bit_xor, bit_xor, any_bits, atomicXor, fetch_xor, a ^ b);
BENCH_OPERATION(logical_or, logical_or, positive, none, none, a != 0 || b != 0);
BENCH_OPERATION(logical_xor, logical_xor, positive, none, none, (a != 0) != (b != 0));
BENCH_OPERATION(inc, inc, limit, atomicInc, none, a >= b ? 0 : a + 1);
BENCH_OPERATION(dec, dec, limit, atomicDec, none, a == 0 || a > b ? b : a - 1);
BENCH_OPERATION(exchange, exchange, limit, atomicExch, exchange, b);

struct add_half_zero : add {
  static constexpr const char* label = "add (half zeros)";
  static constexpr operands wants = operands::half_zero;
};

}  // namespace bench
