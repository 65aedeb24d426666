// Reductions and prefix sums over the lanes of a whole warp.
#pragma once

#include "../platform/fixed_shuffles.cuh"
#include "batch.cuh"

namespace cusmith::detail {

/// Gives every lane the merged values of its aligned group of `lanes`, a power of two.
template <auto Merge, class Word>
CUSMITH_DEVICE Word reduce_lanes(Word value, u32 lanes = 32) {
  CUSMITH_UNROLL
  for (int step = 1; step < 32; step *= 2) {
    if (static_cast<u32>(step) < lanes)
      value = Merge(value, shuffle_across(whole_warp, value, step));
  }
  return value;
}

/// A `shuffle_across` of any trivially copyable type whose size is a multiple of 4.
template <class T>
CUSMITH_DEVICE T shuffle_object(lane_set lanes, T value, u32 bits) {
  struct registers {
    u32 each[sizeof(T) / 4];
  };
  auto moved = same_bits<registers>(value);
  CUSMITH_UNROLL
  for (u32& part : moved.each) part = shuffle_across(lanes, part, static_cast<int>(bits));
  return same_bits<T>(moved);
}

/// The sum of `value` over this lane and those below it.
CUSMITH_DEVICE u32 inclusive_sum(u32 value) {
  CUSMITH_UNROLL
  for (u32 step = 1; step < 32; step *= 2) {
    const u32 below = shuffle(whole_warp, value, this_lane() - step);
    if (this_lane() >= step) value += below;
  }
  return value;
}

/// Stream compaction, for lanes that hold runs: calls `keep(rank, j)` for each update that isn't
/// ignored, with ranks in the input's order. Gives their number, after the warp's barrier.
template <class Word, int N, class Keep>
CUSMITH_DEVICE u32 compact(const batch<Word, N>& held, Keep keep) {
  // The count of each of a lane's runs has a byte of its own, so that one scan serves them all.
  static_assert(N <= 4 * run_length && 32 * run_length < 256);
  u32 mine = 0;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) mine += held.keys[j] != no_key ? 1U << j / run_length * 8 : 0;
  const u32 up_to_mine = inclusive_sum(mine);
  const u32 all = shuffle(whole_warp, up_to_mine, 31);
  u32 count = 0;
  CUSMITH_UNROLL
  for (int first = 0; first < N; first += run_length) {
    u32 rank = count + ((up_to_mine - mine) >> first / run_length * 8 & 0xFF);
    count += all >> first / run_length * 8 & 0xFF;
    CUSMITH_UNROLL
    for (int j = first; j < first + run_length; ++j) {
      if (held.keys[j] != no_key) keep(rank++, j);
    }
  }
  sync_lanes(whole_warp);
  return count;
}

}  // namespace cusmith::detail
