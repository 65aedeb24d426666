// The accumulator of op::logsumexp. No exponential is taken of anything above zero, so none
// overflows.
#pragma once

#include <math.h>

#include "widened.cuh"

namespace cusmith::detail::scattering {

/// For floats of up to 32 bits: the largest term, and the sum of exp(term - largest). This is the
/// online form of softmax, at one exponential for a merge.
struct scaled_sum {
  using bits = u64;

  CUSMITH_FUNCTION static bits narrow(u32 term) { return to_word(two<u32>{term, to_word(1.0F)}); }
  CUSMITH_FUNCTION static bits identity() { return to_word(two<u32>{f32::sign | f32::largest, 0}); }

  CUSMITH_FUNCTION static bits merge(bits a, bits b) {
    const auto x = same_bits<two<float>>(a);
    const auto y = same_bits<two<float>>(b);
    const auto top = same_bits<float>((f32::max)(to_word(x.low), to_word(y.low)));
    const bool x_leads = x.low > y.low;
    // The difference of two equal infinities would be NaN.
    const float gap = x.low == y.low ? 0 : (x_leads ? y.low : x.low) - top;
    const float sum = (x_leads ? x.high : y.high) + (x_leads ? y.high : x.high) * expf(gap);
    return to_word(two<float>{top, sum});
  }
};

/// For f64, whose pair no atomic would hold before sm_90: the result itself.
struct log_domain {
  using bits = u64;

  CUSMITH_FUNCTION static bits identity() { return f64::sign | f64::largest; }

  CUSMITH_FUNCTION static bits merge(bits a, bits b) {
    const auto top = same_bits<double>((f64::max)(a, b));
    const auto other = same_bits<double>((f64::min)(a, b));
    return to_word(top + log1p(exp(top == other ? 0 : other - top)));
  }
};

/// The reduction of a `Total` that no instruction merges, as a type's header would write it.
template <class Total, class Format>
struct exchanged : reduction_on<u64, Format> {
  CUSMITH_FUNCTION static u64 identity() { return Total::identity(); }
  CUSMITH_FUNCTION static u64 merge(u64 a, u64 b) { return Total::merge(a, b); }

  template <class Access>
  CUSMITH_FUNCTION static void update(u64* cell, u64 operand, Access how) {
    take_and_put<merge>(cell, operand, identity(), how);
  }

  struct partial : reduction_on<u64, Format> {
    static constexpr bool by_exchange = true;

    CUSMITH_FUNCTION static u64 identity() { return Total::identity(); }
    CUSMITH_FUNCTION static u64 merge(u64 a, u64 b) { return Total::merge(a, b); }
  };
};

template <class Format>
struct log_sum_exp : widened<exchanged<scaled_sum, scaled_sum>, Format> {
  using element = typename Format::bits;

  CUSMITH_FUNCTION static element empty() { return Format::sign | Format::largest; }

  CUSMITH_DEVICE static bool finish(u64 sum, u64, bool includes_old, element& value) {
    if (includes_old) sum = scaled_sum::merge(sum, convert<scaled_sum, Format>(value));
    const auto parts = same_bits<two<float>>(sum);
    const u32 result = f32::add(to_word(parts.low), to_word(logf(parts.high)));
    // A conversion to fp8 would clamp an infinity.
    const auto infinity = element(Format::largest | ((result & f32::sign) != 0 ? Format::sign : 0));
    value = f32::magnitude(result) == f32::largest ? infinity : convert<Format, f32>(result);
    return true;
  }
};

template <>
struct log_sum_exp<f64> : plain<exchanged<log_domain, f64>> {};

}  // namespace cusmith::detail::scattering
