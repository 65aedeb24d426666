// The form in which many operands merge most cheaply.
#pragma once

#include "floats.cuh"

namespace cusmith::detail {

/// `merge` works on what `from_operand` gives. For most operations that is the operand itself.
template <auto Merge>
struct ranked {
  static constexpr auto merge = Merge;

  template <class Word>
  CUSMITH_FUNCTION static Word from_operand(Word operand) {
    return operand;
  }
  template <class Word>
  CUSMITH_FUNCTION static Word to_operand(Word rank) {
    return rank;
  }
};

/// The ranks of a float's extreme are integers, of which the larger wins. No instruction compares
/// doubles with their NaNs and zeros in order, and no atomic any floats.
template <class Float, bool Greatest, bool NanWins>
struct float_ranks {
  using bits = typename Float::bits;

  CUSMITH_FUNCTION static bits merge(bits a, bits b) { return larger(a, b); }
  CUSMITH_FUNCTION static bits from_operand(bits operand) {
    return (Float::key(operand) ^ reversal) + turn;
  }
  CUSMITH_FUNCTION static bits to_operand(bits rank) {
    return Float::from_key((rank - turn) ^ reversal);
  }

 private:
  static constexpr bits reversal = Greatest ? 0 : ~bits{0};
  /// NaNs have the keys at both ends. This wraps them all to the top where they win, or else to the
  /// bottom.
  static constexpr bits nans_at_each_end = Float::sign - 1 - Float::largest;
  static constexpr bits turn = NanWins ? 0 - nans_at_each_end : nans_at_each_end;
};

template <>
struct ranked<f64::min> : float_ranks<f64, false, true> {};
template <>
struct ranked<f64::max> : float_ranks<f64, true, true> {};
template <>
struct ranked<f64::fmin> : float_ranks<f64, false, false> {};
template <>
struct ranked<f64::fmax> : float_ranks<f64, true, false> {};

}  // namespace cusmith::detail
