// Merges updates into slots of shared memory.
#pragma once

#include "condense.cuh"

namespace cusmith::detail::scattering {

/// Slots are followed by a spare one for each thread, which takes the updates that are to be
/// ignored. That costs less than a branch around each.
inline constexpr u32 spare_slots = most_threads;

/// Gives whatever another thread has put in the slot meanwhile, which is then the caller's to
/// deposit. Unlike a compare-and-swap, this makes progress in every warp at once.
template <class P, class Partial>
CUSMITH_DEVICE Partial take_then_put(Partial* slot, Partial value) {
  return take_and_put_once<P::merge>(slot, value, P::vacant(), reducing<block_t>{});
}

/// The whole warp deposits the values of its batches that aren't vacant. In a round, each lane
/// tries one of its own again, so a few in a batch cost the warp one round. Gives whether many
/// lanes had some.
template <class P, class Partial, int N>
CUSMITH_DEVICE bool deposit_rest(Partial* slots, batch<Partial, N>& left) {
  u32& key = left.keys[0];
  Partial& value = left.values[0];
  for (bool crowded = false;;) {
    CUSMITH_UNROLL
    for (int j = 1; j < N; ++j) {
      const bool idle = value == P::vacant();
      key = idle ? left.keys[j] : key;
      value = idle ? left.values[j] : value;
      left.values[j] = idle ? P::vacant() : left.values[j];
    }
    const lane_set busy = ballot(whole_warp, value != P::vacant());
    if (busy == 0) return crowded;
    crowded |= count_lanes(busy) >= lanes_with_leftovers;
    if (count_lanes(busy) > 2) {
      // A slot takes one lane's value at a time, so the warp merges those of a key that many share.
      const u32 source = last_lane(busy);
      const u32 shared_key = shuffle(whole_warp, key, source);
      if (count_lanes(ballot(whole_warp, key == shared_key)) > 2) {
        const Partial total = extract_key<P>(left, shared_key);
        CUSMITH_UNROLL
        for (int j = 0; j < N; ++j)
          left.values[j] = left.keys[j] == nowhere ? P::vacant() : left.values[j];
        if (this_lane() == source) key = shared_key, value = total;
      }
    }
    while (any(whole_warp, value != P::vacant())) {
      if (value != P::vacant()) value = take_then_put<P>(slots + key, value);
      sync_lanes(whole_warp);
      if (count_lanes(ballot(whole_warp, value != P::vacant())) > 2) break;
    }
    bool more = false;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) more |= left.values[j] != P::vacant();
    if (!any(whole_warp, more)) return crowded;
  }
}

/// Merges a batch into the slots that its keys name. Where that is by exchange, the batch is left
/// with what was displaced, for `deposit_rest`.
template <class P, class Partial, int N>
CUSMITH_DEVICE void try_each(Partial* slots, batch<Partial, N>& updates) {
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    Partial* const slot = slots + updates.keys[j];
    if constexpr (P::has_instruction) {
      native<typename P::keeper::instruction>(slot, updates.values[j], reducing<block_t>{});
    } else if constexpr (is_same<typename P::keeper, by_reducer>) {
      P::rule::update(slot, updates.values[j], reducing<block_t>{});
    } else {
      updates.values[j] = take_then_put<P>(slot, updates.values[j]);
    }
  }
}

}  // namespace cusmith::detail::scattering
