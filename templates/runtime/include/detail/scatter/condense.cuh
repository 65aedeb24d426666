// Merges a warp's updates of one key in registers, where that pays. Each step only moves values
// between updates with equal keys and marks the rest as ignored, so a wrong guess costs only time.
#pragma once

#include "partials.cuh"

namespace cusmith::detail::scattering {

/// The consecutive elements that a lane holds together.
inline constexpr int run_length = 4;

/// Gives every lane the merged values of all.
template <class P, class Partial>
CUSMITH_DEVICE Partial merge_warp(Partial value) {
  CUSMITH_UNROLL
  for (u32 step = 16; step != 0; step /= 2) {
    value = P::merge(value, shuffle(whole_warp, value, this_lane() ^ step));
  }
  return value;
}

/// The whole warp merges all its updates of `key`, and marks them as ignored. Every lane gets the
/// result.
template <class P, class Partial, int N>
CUSMITH_DEVICE Partial extract_key(batch<Partial, N>& held, u32 key) {
  Partial total = P::vacant();
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const bool matches = held.keys[j] == key;
    total = matches ? P::merge(total, held.values[j]) : total;
    held.keys[j] = matches ? nowhere : held.keys[j];
  }
  return merge_warp<P>(total);
}

/// Merges adjacent updates of one key into the last: first within each lane's run, then between the
/// last updates of adjacent lanes.
template <class P, class Partial, int N>
CUSMITH_DEVICE void merge_neighbours(batch<Partial, N>& held) {
  CUSMITH_UNROLL
  for (int first = 0; first < N; first += run_length) {
    const int last = first + run_length - 1;
    CUSMITH_UNROLL
    for (int j = first; j < last; ++j) {
      const bool same_key = held.keys[j] == held.keys[j + 1];
      const Partial merged = P::merge(held.values[j], held.values[j + 1]);
      held.values[j + 1] = same_key ? merged : held.values[j + 1];
      held.keys[j] = same_key ? nowhere : held.keys[j];
    }
    const u32 below = shuffle(whole_warp, held.keys[last], this_lane() - 1);
    const lane_set heads = ballot(whole_warp, below != held.keys[last]) | 1;
    const u32 from_head = 31 - last_lane(heads << (31 - this_lane()));
    CUSMITH_UNROLL
    for (u32 step = 1; step < 32; step *= 2) {
      const Partial theirs = shuffle(whole_warp, held.values[last], this_lane() - step);
      const Partial merged = P::merge(theirs, held.values[last]);
      held.values[last] = step <= from_head ? merged : held.values[last];
    }
    if ((~heads >> 1 >> this_lane() & 1) != 0) held.keys[last] = nowhere;
  }
}

/// Whether most of the warp's lanes hold keys that rise slowly, as sorted indices do.
template <class Partial, int N>
CUSMITH_DEVICE bool keys_rise(const batch<Partial, N>& held) {
  const u32* const keys = held.keys;
  const bool rising =
      (keys[0] <= keys[1]) & (keys[1] <= keys[2]) & (keys[2] <= keys[3]) & (keys[3] - keys[0] < 32);
  return count_lanes(ballot(whole_warp, rising)) >= lanes_in_order;
}

/// The lanes that start with a key twice in a row.
CUSMITH_DEVICE lane_set repeating_lanes(const u32* keys) {
  return ballot(whole_warp, ((keys[0] == keys[1]) | (keys[1] == keys[2])) & (keys[1] != nowhere));
}

template <class Partial, int N>
CUSMITH_DEVICE u32 lanes_repeating(const batch<Partial, N>& held) {
  return count_lanes(repeating_lanes(held.keys));
}

/// Merges each key that several lanes start with twice in a row, wherever else it is.
template <class P, class Partial, int N>
CUSMITH_DEVICE void merge_busy_keys(batch<Partial, N>& held) {
  const u32* const keys = held.keys;
  for (;;) {
    const lane_set repeating = repeating_lanes(keys);
    if (repeating == 0) return;
    // Warps leave the result in different lanes, which may have different copies of the table.
    const lane_set preferred = repeating & whole_warp >> threadIdx.x / 32;
    const u32 source = last_lane(preferred != 0 ? preferred : repeating);
    const u32 key = shuffle(whole_warp, keys[1], source);
    if (count_lanes(ballot(whole_warp, (keys[0] == key) | (keys[3] == key))) < lanes_with_key)
      return;
    const Partial total = extract_key<P>(held, key);
    held.keys[1] = this_lane() == source ? key : held.keys[1];
    held.values[1] = this_lane() == source ? total : held.values[1];
  }
}

/// Called by the whole warp. On keys without repeats, it costs a few comparisons and a vote.
template <class P, class Partial, int N>
CUSMITH_DEVICE void condense(batch<Partial, N>& held) {
  if (lanes_repeating(held) < lanes_with_repeats) return;
  // Among sorted keys, only one that spans the whole batch is better merged at once.
  const bool spans =
      shuffle(whole_warp, held.keys[0], 0) == shuffle(whole_warp, held.keys[N - 1], 31);
  if (spans || !keys_rise(held)) merge_busy_keys<P>(held);
  if (lanes_repeating(held) >= lanes_with_runs) merge_neighbours<P>(held);
}

}  // namespace cusmith::detail::scattering
