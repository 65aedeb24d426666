// Small functions of numbers. NVRTC has no standard library to take them from.
#pragma once

#include "base.cuh"

namespace cusmith::detail {

/// `?:` without a branch, as all arguments are worked out first.
template <class T>
CUSMITH_FUNCTION constexpr T choose(bool first, T a, same<T> b) {
  return first ? a : b;
}

template <class T>
CUSMITH_FUNCTION constexpr T smaller(T a, same<T> b) {
  return b < a ? b : a;
}

template <class T>
CUSMITH_FUNCTION constexpr T larger(T a, same<T> b) {
  return b > a ? b : a;
}

CUSMITH_FUNCTION constexpr size_t round_up(size_t n, size_t unit) {
  return (n + unit - 1) / unit * unit;
}

CUSMITH_FUNCTION constexpr bool in_bounds(size_t index, size_t count) { return index < count; }

}  // namespace cusmith::detail
