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

/// No instruction compares doubles with their NaNs and zeros in order. Their ranks are integers, of
/// which the larger wins. Both ends of the integers stand for a NaN.
template <bool Greatest, bool NanWins>
struct ranked_doubles {
  CUSMITH_FUNCTION static u64 merge(u64 a, u64 b) { return larger(a, b); }

  CUSMITH_FUNCTION static u64 from_operand(u64 operand) {
    const u64 rank = Greatest ? f64::key(operand) : ~f64::key(operand);
    return choose(f64::is_nan(operand), NanWins ? ~u64{0} : u64{0}, rank);
  }
  CUSMITH_FUNCTION static u64 to_operand(u64 rank) {
    return f64::from_key(Greatest ? rank : ~rank);
  }
};

template <>
struct ranked<f64::min> : ranked_doubles<false, true> {};
template <>
struct ranked<f64::max> : ranked_doubles<true, true> {};
template <>
struct ranked<f64::fmin> : ranked_doubles<false, false> {};
template <>
struct ranked<f64::fmax> : ranked_doubles<true, false> {};

}  // namespace cusmith::detail
