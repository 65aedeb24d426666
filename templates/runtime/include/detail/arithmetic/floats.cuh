// What each operation stores in a floating cell. `a` is the stored value, `b` the operand.
//
// Everything works on bits, so it needs none of the toolkit's operators (PyTorch turns them off)
// and serves any type of the same layout. A reducer's operation must not branch: see
// ../warp/merge_lanes.cuh.
#pragma once

#include "../platform/float_units.cuh"
#include "../platform/numbers.cuh"

namespace cusmith::detail {

/// The operations that only compare. `Largest` is the largest magnitude that is no NaN.
template <class Bits, Bits Largest>
struct ordered_float {
  using bits = Bits;
  static constexpr Bits largest = Largest;
  static constexpr Bits sign = Bits(Bits{1} << (sizeof(Bits) * 8 - 1));

  CUSMITH_FUNCTION static Bits magnitude(Bits a) { return Bits(a & (sign - 1)); }
  CUSMITH_FUNCTION static bool is_nan(Bits a) { return magnitude(a) > Largest; }

  /// An unsigned key in the numbers' order, with -0 below +0, and its inverse.
  CUSMITH_FUNCTION static Bits key(Bits a) { return Bits(a ^ (Bits(0 - Bits(a / sign)) | sign)); }
  CUSMITH_FUNCTION static Bits from_key(Bits k) { return Bits((k & sign) != 0 ? k ^ sign : ~k); }

  // Among equals and among NaNs the stored value stays, so that a retry loop needn't write.
  CUSMITH_FUNCTION static Bits(min)(Bits a, Bits b) {
    return both(!is_nan(a), either(is_nan(b), key(b) < key(a))) ? b : a;
  }
  CUSMITH_FUNCTION static Bits(max)(Bits a, Bits b) {
    return both(!is_nan(a), either(is_nan(b), key(b) > key(a))) ? b : a;
  }
  CUSMITH_FUNCTION static Bits fmin(Bits a, Bits b) {
    return both(!is_nan(b), either(is_nan(a), key(b) < key(a))) ? b : a;
  }
  CUSMITH_FUNCTION static Bits fmax(Bits a, Bits b) {
    return both(!is_nan(b), either(is_nan(a), key(b) > key(a))) ? b : a;
  }
  CUSMITH_FUNCTION static Bits absmax(Bits a, Bits b) { return larger(magnitude(a), magnitude(b)); }

  CUSMITH_FUNCTION static Bits negate(Bits b) { return Bits(b ^ sign); }
};

/// `Ordered`, with its comparisons done by the instructions of `Unit` where the target has them.
template <class Ordered, class Unit>
struct with_extremes : Ordered {
#if CUSMITH_HAS_FLOAT_EXTREMES
  using bits = typename Ordered::bits;

  CUSMITH_FUNCTION static bits(min)(bits a, bits b) { return (Unit::min)(a, b); }
  CUSMITH_FUNCTION static bits(max)(bits a, bits b) { return (Unit::max)(a, b); }
  CUSMITH_FUNCTION static bits fmin(bits a, bits b) { return Unit::fmin(a, b); }
  CUSMITH_FUNCTION static bits fmax(bits a, bits b) { return Unit::fmax(a, b); }
#endif
};

struct f32 : with_extremes<ordered_float<u32, 0x7F800000>, f32_unit> {
  CUSMITH_FUNCTION static u32 add(u32 a, u32 b) { return f32_unit::add(a, b); }
  CUSMITH_FUNCTION static u32 add_ftz(u32 a, u32 b) { return add(a, b); }
  CUSMITH_FUNCTION static u32 mul(u32 a, u32 b) { return f32_unit::mul(a, b); }

  /// Whether hardware that flushes subnormals still adds `b` exactly. From 2^-100 up it does: a
  /// subnormal is too small to change such an operand, and no sum with one is subnormal.
  CUSMITH_FUNCTION static bool survives_flushing(u32 b) { return magnitude(b) >= least_surviving; }
  static constexpr u32 least_surviving = (127 - 100) << 23;
};

struct f64 : ordered_float<u64, 0x7FF0000000000000> {
  CUSMITH_FUNCTION static u64 add(u64 a, u64 b) { return f64_unit::add(a, b); }
  CUSMITH_FUNCTION static u64 mul(u64 a, u64 b) { return f64_unit::mul(a, b); }
};

}  // namespace cusmith::detail
