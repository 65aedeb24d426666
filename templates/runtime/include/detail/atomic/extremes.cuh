// Float min, max, fmin, fmax and absmax, by integer instructions where those can do no harm.
//
// Any thread may store a NaN at any moment, so no read rules one out. An instruction is therefore
// used only if, whatever the cell holds, it stores the right result or changes nothing. What it
// returns tells which, and a compare-and-swap does the rest. The update takes effect in one step.
#pragma once

#include "../arithmetic/ranks.cuh"
#include "../warp/merge_runs.cuh"
#include "../warp/rejoin.cuh"
#include "by_function.cuh"
#include "by_sign.cuh"

namespace cusmith::detail {

// A shortcut's `take` is for an operand that would change `seen`. It gives a value that the cell
// held: after its instruction, if it used one.

/// Where a NaN wins. `Max` only raises the magnitude of a cell that has one sign, so it keeps every
/// NaN. No integer instruction lowers a magnitude without replacing some NaN.
template <class Float, class Max, bool Negative>
struct away_from_zero {
  template <class Access, class Word>
  CUSMITH_FUNCTION static Word take(Word* cell, Word operand, Word seen) {
    constexpr Word sign = Negative ? Float::sign : 0;
    if ((seen & Float::sign) != sign || (operand & Float::sign) != sign) return seen;
    const Word old = native<Max>(cell, operand, Access{});
    return (old & Float::sign) == sign ? larger(old, operand) : old;
  }
};

template <class Float, class Max>
struct by_magnitudes {
  template <class Access, class Word>
  CUSMITH_FUNCTION static Word take(Word* cell, Word operand, Word seen) {
    return away_from_zero<Float, Max, false>::template take<Access>(cell, Float::magnitude(operand),
                                                                    seen);
  }
};

/// Where a NaN loses. Both instructions keep a NaN whose sign is that of the winning end.
template <class Float, class Signed, class Unsigned, bool Negative>
struct over_nans {
  template <class Access, class Word>
  CUSMITH_FUNCTION static Word take(Word* cell, Word operand, Word seen) {
    if (Float::is_nan(operand)) return seen;
    const Word old = native_by_sign<Float, Signed, Unsigned>(cell, operand, Access{});
    const bool kept = both(Float::is_nan(old), ((old & Float::sign) != 0) == Negative);
    return kept ? old : Negative ? Float::fmin(old, operand) : Float::fmax(old, operand);
  }
};

/// For an operand that would change `seen`. Adjacent lanes with one cell merge their operands
/// first, which is the same as updating it one right after another.
template <auto Merge, class Shortcut, class Access, class Word>
CUSMITH_FUNCTION void change_extreme(Word* cell, Word operand, Word seen) {
  const lane_set lanes = active_lanes();
  bool leads = true;
  if (const lane_set following = followers(lanes, cell); following != 0) {
    Word ranks[] = {ranked<Merge>::from_operand(operand)};
    leads = merge_runs<ranked<Merge>::merge>(lanes, following, ranks);
    operand = ranked<Merge>::to_operand(ranks[0]);
  }
  if (leads) {
    seen = Shortcut::template take<Access>(cell, operand, seen);
    for (Word next = Merge(seen, operand); next != seen; next = Merge(seen, operand)) {
      const Word expected = seen;
      seen = compare_and_swap_word<Access>(cell, expected, next);
      if (seen == expected) break;
    }
  }
  // A follower's later accesses must come after its update.
  sync_lanes(after_branch(lanes));
}

/// A call with a result or an order needs each lane's own step, and takes the retry loop.
template <auto Merge, class Shortcut, class Word, class Access>
CUSMITH_FUNCTION Word extreme(Word* cell, same<Word> operand, Access how) {
  if constexpr (Access::fetches || !Access::relaxed) {
    return retry_if_changed<Merge>(cell, operand, how);
  } else {
    using fetch = access<true, relaxed_t, typename Access::scope>;
    const lane_set lanes = active_lanes();
    // Most updates of a busy cell change nothing, and a read costs half as much as an atomic.
    const Word seen = load_word<fetch>(cell);
    if (Merge(seen, operand) != seen) change_extreme<Merge, Shortcut, fetch>(cell, operand, seen);
    rejoin(lanes);
    return operand;
  }
}

}  // namespace cusmith::detail
