// An exact sum of finite doubles. It shares no code with cusmith's, which it checks.
#pragma once

#include "load.cuh"

namespace bench {

struct float_format {
  int digits;
  /// The exponents of the smallest subnormal, and of the first power of two that overflows.
  int lowest;
  int beyond;

  __host__ __device__ static constexpr float_format of(type scalar) {
    if (scalar == type::f16) return {11, -24, 16};
    if (scalar == type::bf16) return {8, -133, 128};
    if (scalar == type::f64) return {53, -1074, 1024};
    return {24, -149, 128};
  }
};

/// All-zero bytes are an empty sum. It takes up to 2^31 terms.
class superaccumulator {
 public:
  __device__ void add(double term) {
    const auto bits = static_cast<unsigned long long>(__double_as_longlong(term));
    const unsigned int exponent = bits >> 52 & 0x7FF;
    const unsigned long long significand =
        (bits & 0xFFFFFFFFFFFFF) | (exponent == 0 ? 0 : 1ULL << 52);
    const unsigned int place = exponent == 0 ? 0 : exponent - 1;
    const unsigned long long above = significand >> (32 - place % 32);
    const unsigned long long parts[] = {significand << place % 32 & mask, above & mask,
                                        above >> 32};
    for (unsigned int k = 0; k < 3; ++k) {
      if (parts[k] != 0) atomicAdd(limbs_ + place / 32 + k, term < 0 ? -parts[k] : parts[k]);
    }
  }

  /// The nearest value of the format, ties to even. Call it once, after the last term.
  __device__ double round_to(float_format format) {
    const bool negative = carry();
    if (negative) {
      for (unsigned long long& limb : limbs_) limb = -limb;
      carry();
    }
    int top = limb_count * 32 - 1;
    while (top >= 0 && !bit(top)) --top;
    const int last = max(top + 1 - format.digits, format.lowest - lowest);
    unsigned long long kept = 0;
    for (int place = top; place >= last; --place) kept = 2 * kept + (bit(place) ? 1 : 0);
    bool past_tie = false;
    for (int place = 0; place < last - 1; ++place) past_tie = past_tie || bit(place);
    if (last > 0 && bit(last - 1) && (past_tie || kept % 2 == 1)) ++kept;
    double magnitude = ldexp(static_cast<double>(kept), last + lowest);
    if (magnitude >= ldexp(1.0, format.beyond)) magnitude = HUGE_VAL;
    return negative ? -magnitude : magnitude;
  }

 private:
  static constexpr int lowest = -1074;
  static constexpr int limb_count = 68;
  static constexpr unsigned long long mask = 0xFFFFFFFF;

  /// Leaves 32 bits in each limb, in two's complement, and says whether the sum is negative.
  __device__ bool carry() {
    long long carried = 0;
    for (unsigned long long& limb : limbs_) {
      carried += static_cast<long long>(limb);
      limb = static_cast<unsigned long long>(carried) & mask;
      carried >>= 32;
    }
    return carried < 0;
  }

  __device__ bool bit(int place) const { return (limbs_[place / 32] >> place % 32 & 1) != 0; }

  /// Limb k counts units of 2^(32 k - 1074).
  unsigned long long limbs_[limb_count];
};

}  // namespace bench
