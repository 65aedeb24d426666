// Merges a warp's batch into slots of shared memory that other warps update too.
//
// Beside what merge_batch.cuh asks, a `Rule` has `deposit(slot, value)`. If the rule is
// `by_exchange`, that gives what it has displaced, which is still to be deposited unless vacant.
#pragma once

#include "../warp/merge_batch.cuh"

namespace cusmith::detail {

/// With so many lanes that must try again, a few keys are taken to be heavy hitters.
inline constexpr u32 lanes_with_leftovers = 12;

/// The whole warp deposits the values that aren't vacant. In a round, each lane tries one of its
/// own, so a few in a batch cost the warp one round. Gives whether many lanes had some.
template <class Rule, class Word, int N>
CUSMITH_DEVICE bool deposit_leftovers(Word* slots, batch<Word, N>& left) {
  u32& key = left.keys[0];
  Word& value = left.values[0];
  for (bool crowded = false;;) {
    CUSMITH_UNROLL
    for (int j = 1; j < N; ++j) {
      const bool idle = value == Rule::vacant();
      key = idle ? left.keys[j] : key;
      value = choose(idle, left.values[j], value);
      left.values[j] = choose(idle, Rule::vacant(), left.values[j]);
    }
    const lane_set busy = ballot(whole_warp, value != Rule::vacant());
    if (busy == 0) return crowded;
    crowded |= count_lanes(busy) >= lanes_with_leftovers;
    // A slot takes one lane's value at a time, so lanes that have one key merge first.
    if (count_lanes(busy) > 2) {
      const bool is_busy = value != Rule::vacant();
      const lane_set same_key = matching_lanes(whole_warp, is_busy ? key : no_key);
      Word merged[] = {value};
      const bool leads =
          merge_team<Rule::merge>(whole_warp, is_busy ? same_key : 1U << this_lane(), merged);
      value = choose(leads, merged[0], Rule::vacant());
    }
    if (value != Rule::vacant()) value = Rule::deposit(slots + key, value);
    sync_lanes(whole_warp);
  }
}

/// Words that are to be ignored go to a spare slot for each thread, after the `count` others: that
/// costs less than a branch around each. Records have no spare slots.
template <class Word>
CUSMITH_DEVICE u32 ignored_key(u32 count) {
  return is_record<Word> ? no_key : count + threadIdx.x;
}

/// The whole warp merges each value into `slots[key]`, and gives whether many lanes met in a slot.
template <class Rule, class Word, int N>
CUSMITH_DEVICE bool deposit_batch(Word* slots, u32 count, batch<Word, N>& held) {
  if (Rule::by_exchange &&
      count_lanes(ballot(whole_warp, held.keys[N - 1] - count >= blockDim.x)) <= 1) {
    // Once long runs are merged, a warp has few updates left, and needn't deposit the ignored ones.
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j)
      held.values[j] = held.keys[j] - count >= blockDim.x ? held.values[j] : Rule::vacant();
  } else {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j)
      held.values[j] = Rule::deposit(slots + held.keys[j], held.values[j]);
  }
  if constexpr (Rule::by_exchange) {
    return deposit_leftovers<Rule>(slots, held);
  } else {
    sync_lanes(whole_warp);
    return false;
  }
}

/// A record's rule has its own way.
template <class Rule, size_t Bytes, size_t Align, int N>
CUSMITH_DEVICE bool deposit_batch(record<Bytes, Align>* slots, u32,
                                  batch<record<Bytes, Align>, N>& held) {
  return Rule::deposit_all(slots, held);
}

}  // namespace cusmith::detail
