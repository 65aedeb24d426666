// Arithmetic on sizes, for the host and for kernels.
#pragma once

#include "../platform/numbers.cuh"

namespace cusmith::detail::scattering {

template <class T>
CUSMITH_FUNCTION constexpr T divide_up(T n, same<T> unit) {
  return n / unit + (n % unit != 0 ? 1 : 0);
}

/// The largest power of two up to `n`, or 1.
template <class T>
CUSMITH_FUNCTION constexpr T power_of_two_up_to(T n) {
  T power = 1;
  while (power <= n / 2) power *= 2;
  return power;
}

/// An odd number of `unit`s spreads a table's slots over all banks of shared memory.
CUSMITH_FUNCTION constexpr size_t odd_multiple(size_t bytes, size_t unit) {
  return (divide_up(bytes, unit) | 1) * unit;
}

/// `n`, but within `[least, most]`.
CUSMITH_FUNCTION constexpr u32 clamped(u64 n, u64 least, u64 most) {
  return static_cast<u32>(larger(smaller(n, most), least));
}

/// Divides numbers below 2^31 by a multiplication and a shift.
class divider {
 public:
  divider() = default;
  explicit divider(u32 divisor) {
    while ((u64{1} << (shift_ - 31)) < divisor) ++shift_;
    factor_ = static_cast<u32>(divide_up(u64{1} << shift_, divisor));
  }

  CUSMITH_FUNCTION u32 operator()(u32 n) const {
    return static_cast<u32>(u64{n} * factor_ >> shift_);
  }

 private:
  u32 factor_ = 1U << 31;
  u32 shift_ = 31;
};

}  // namespace cusmith::detail::scattering
