// A float's minimum or maximum in shared memory, as the maximum of unsigned keys. An update is then
// a comparison and one atomic, whatever the signs, and with no branch for a NaN.
#pragma once

#include "../arithmetic/ranks.cuh"
#include "../platform/instructions/max_u32.cuh"
#include "partials.cuh"

namespace cusmith::detail {

/// What partials.cuh has, for f32 or f64.
template <class Op, class Float>
struct ordered_partials {
  using slot = typename Float::bits;
  using ranks =
      float_ranks<Float, is_any_of<Op, op::max, op::fmax>, is_any_of<Op, op::min, op::max>>;

  static constexpr bool by_exchange = false;
  static constexpr bool sums_narrow_floats = false;

  struct partial : reduction_on<slot, void> {
    static constexpr bool settles = true;
    static constexpr bool direct = sizeof(slot) == 4;

    CUSMITH_FUNCTION static slot identity() { return 0; }
    CUSMITH_FUNCTION static slot merge(slot a, slot b) { return larger(a, b); }

    template <class Access>
    CUSMITH_FUNCTION static void update(slot* own, slot key, Access how) {
      if constexpr (direct) {
        native<max_u32>(own, key, how);
      } else {
        swap_if_changed<merge>(own, key, how);
      }
    }
  };

  CUSMITH_FUNCTION static slot vacant() { return partial::identity(); }
  CUSMITH_FUNCTION static slot merge(slot a, slot b) { return partial::merge(a, b); }

  CUSMITH_FUNCTION static slot lift(slot term) { return ranks::from_operand(term); }
  CUSMITH_FUNCTION static slot to_operand(slot key) { return ranks::to_operand(key); }
};

}  // namespace cusmith::detail
