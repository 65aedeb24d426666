// A block's partial results: how they are made from operands, updated in shared memory, and
// turned back into operands. Each has at least 32 bits.
#pragma once

#include "../warp/merge_lanes.cuh"
#include "reduction.cuh"

namespace cusmith::detail {

/// For `Partial`, which is by exchange, where the operation's identity isn't neutral: a clear slot
/// holds a NaN of all ones, which is kept out of the operands and results.
template <class Partial>
struct marked : Partial {
  using bits = typename Partial::bits;

  CUSMITH_FUNCTION static bits identity() {
    chunk<sizeof(bits)> ones;
    for (u32& part : ones.parts) part = ~0U;
    return same_bits<bits>(ones);
  }
  CUSMITH_FUNCTION static bits unmarked(bits value) {
    auto pieces = same_bits<chunk<sizeof(bits)>>(value);
    pieces.parts[0] -= value == identity() ? 1 : 0;
    return same_bits<bits>(pieces);
  }
  CUSMITH_FUNCTION static bits merge(bits a, bits b) {
    return choose(a == identity(), b, choose(b == identity(), a, unmarked(Partial::merge(a, b))));
  }
};

template <class Arithmetic, class = int>
inline constexpr bool is_float_format = false;
template <class Arithmetic>
inline constexpr bool is_float_format<Arithmetic, enable_if<(Arithmetic::sign != 0)>> = true;

/// The slots of a block_table or a slot_table for `Reduction`. For an aggregate see aggregate.cuh.
template <class Reduction, class = int>
struct partials {
  using Arithmetic = typename Reduction::arithmetic;
  using given = typename Reduction::partial;
  static constexpr bool is_marked = !Reduction::neutral && given::by_exchange;
  using partial = conditional<is_marked, marked<given>, given>;
  using bits = typename Reduction::bits;
  using slot = typename partial::bits;

  static constexpr bool by_exchange = partial::by_exchange;
  /// Its slots have a precision that the range lacks.
  static constexpr bool sums_narrow_floats = sizeof(bits) < 4 && is_float_format<Arithmetic> &&
                                             !Reduction::settles && !Reduction::is_expression;
  /// Hardware lets only the lanes of one warp delay each other; a loop lets any threads.
  static constexpr u32 copies = by_exchange ? 1024 : 32;
  static constexpr u32 cached_copies = by_exchange ? 16 : 1;

  CUSMITH_FUNCTION static void clear(slot& own) { own = vacant(); }
  CUSMITH_FUNCTION static bool is_clear(slot own) { return own == vacant(); }
  CUSMITH_FUNCTION static bool absorb(slot& own, slot other) {
    if (!is_clear(other)) own = partial::merge(own, other);
    return true;
  }

  // As merge_batch.cuh and deposit.cuh ask.

  CUSMITH_FUNCTION static slot vacant() { return partial::identity(); }

  CUSMITH_FUNCTION static slot lift(bits term) {
    const slot lifted = from_operand(term);
    return guards_vacant ? partial::merge(vacant(), lifted) : lifted;
  }

  CUSMITH_FUNCTION static slot merge(slot a, slot b) {
    const slot merged = partial::merge(a, b);
    return guards_vacant ? choose(a == vacant(), b, choose(b == vacant(), a, merged)) : merged;
  }

  CUSMITH_FUNCTION static slot deposit(slot* own, slot value) {
    if constexpr (by_exchange) {
      return take_and_put_once<merge>(own, value, vacant(), reducing<block_t>{});
    } else {
      if (!guards_vacant || value != vacant()) partial::update(own, value, reducing<block_t>{});
      return vacant();
    }
  }

  CUSMITH_FUNCTION static slot from_operand(bits operand) {
    slot wide;
    if constexpr (sizeof(bits) == sizeof(slot) || Reduction::is_expression) {
      wide = operand;
    } else if constexpr (is_float_format<Arithmetic>) {
      wide = Arithmetic::widen(operand);
    } else {
      // Through the keys, which extends the sign of a signed type.
      wide = u32{Arithmetic::key(operand)} - Arithmetic::key(0);
    }
    if constexpr (is_marked) wide = partial::unmarked(wide);
    return wide;
  }

  CUSMITH_FUNCTION static bits to_operand(slot own) {
    if constexpr (sizeof(bits) < sizeof(slot) && is_float_format<Arithmetic> &&
                  !Reduction::is_expression) {
      // `narrow` would clamp the infinity of an fp8.
      const auto largest =
          bits(Arithmetic::largest | ((own & f32::sign) != 0 ? Arithmetic::sign : 0));
      return Arithmetic::widen(largest) == own ? largest : Arithmetic::narrow(own);
    } else {
      return static_cast<bits>(own);
    }
  }

 private:
  /// The identity of absmax isn't neutral, so it must stay out of merges to stand for no updates.
  static constexpr bool guards_vacant = !Reduction::neutral && !by_exchange;
};

/// So many lanes that fail at once are taken to have met each other, not other warps.
inline constexpr u32 failures_worth_merging = 8;
/// While a merge saves so many updates, the next call starts with one.
inline constexpr u32 merges_worth_repeating = 6;

#ifdef __CUDACC__

/// Merges `value` into a slot in shared memory. Lanes act alone until many of them fail together,
/// or unless they start `crowded`; then those that share a slot merge first. Says whether many did.
template <auto Merge, bool Branches, class Word>
CUSMITH_OUT_OF_LINE bool exchange_to_the_end(Word* own, Word value, Word identity, bool crowded) {
  bool many_merged = false;
  for (; value != identity; crowded = false) {
    const lane_set lanes = lanes_around<Branches>();
    if (any(lanes, either(crowded, count_lanes(lanes) >= failures_worth_merging))) {
      const bool leads = merge_repeats<Merge>(lanes, own, value, count_lanes(lanes) / 2);
      many_merged |= count_lanes(ballot(lanes, !leads)) >= merges_worth_repeating;
      if (!leads) break;
    }
    value = take_and_put_once<Merge>(own, value, identity, reducing<block_t>{});
  }
  return many_merged;
}

#endif  // __CUDACC__

}  // namespace cusmith::detail
