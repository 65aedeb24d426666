// Logical operations on integers, without a loop.
//
// An unsigned min with 1 turns a cell into its truth value, and an inc with the limit 1 into the
// opposite of that.
#pragma once

#include "../platform/memory.cuh"
#include "../warp/teams.cuh"

namespace cusmith::detail {

/// A second `and` or `or` with the same truth value changes nothing. So of adjacent lanes that
/// agree in both, only the first sends it, unless each needs a result or an order of its own.
template <class Word, class Access, class Send>
CUSMITH_FUNCTION Word once_for_each_run(Word* cell, Word truth, Access, Send send) {
  if constexpr (Access::fetches || !Access::relaxed) {
    return send();
  } else {
    const lane_set lanes = active_lanes();
    const lane_set following = followers(lanes, reinterpret_cast<u8*>(cell) + truth);
    if ((following >> this_lane() & 1) == 0) send();
    // A follower's later accesses must come after its update.
    sync_lanes(after_branch(lanes));
    return truth;
  }
}

template <class Min, class Word, class Access>
CUSMITH_FUNCTION Word and_by_min(Word* cell, same<Word> operand, Access how) {
  const Word truth = operand != 0 ? 1 : 0;
  return once_for_each_run(cell, truth, how, [=] { return native<Min>(cell, truth, how); });
}

template <class Min, class Word, class Access>
CUSMITH_FUNCTION Word or_by_min(Word* cell, same<Word> operand, Access how) {
  const Word truth = operand != 0 ? 1 : 0;
  return once_for_each_run(cell, truth, how, [=] {
    return truth != 0 ? exchange_word<Access>(cell, Word{1}) : native<Min>(cell, 1, how);
  });
}

template <class Inc, class Min, class Word, class Access>
CUSMITH_FUNCTION Word xor_by_inc(Word* cell, same<Word> operand, Access how) {
  return operand != 0 ? native<Inc>(cell, 1, how) : native<Min>(cell, 1, how);
}

}  // namespace cusmith::detail
