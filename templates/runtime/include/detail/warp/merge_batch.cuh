// Merges a warp's updates of one key in registers, where that pays. Each step only moves values
// between updates with equal keys and marks the rest as ignored, so a wrong guess costs only time.
//
// A `Rule` has `merge(a, b)`, and `vacant()`: the result of no updates, which a merge leaves out.
#pragma once

#include "merge_lanes.cuh"
#include "scan.cuh"

namespace cusmith::detail {

/// Of a warp's 32 lanes, how many must show a pattern before the warp acts on it.
inline constexpr u32 lanes_with_repeats = 5;
inline constexpr u32 lanes_with_runs = 12;
inline constexpr u32 lanes_with_key = 10;
inline constexpr u32 lanes_in_order = 28;

/// The whole warp merges all its updates of `key`, and marks them as ignored. Every lane gets the
/// result.
template <class Rule, class Word, int N>
CUSMITH_DEVICE Word extract_key(batch<Word, N>& held, u32 key) {
  Word total = Rule::vacant();
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const bool matches = held.keys[j] == key;
    total = matches ? Rule::merge(total, held.values[j]) : total;
    held.keys[j] = matches ? no_key : held.keys[j];
  }
  return reduce_lanes<Rule::merge>(total);
}

/// A segmented reduction of adjacent updates into the first: within each lane's run, and then
/// between the runs of adjacent lanes.
template <class Rule, class Word, int N>
CUSMITH_DEVICE void merge_neighbours(batch<Word, N>& held) {
  CUSMITH_UNROLL
  for (int first = 0; first < N; first += run_length) {
    CUSMITH_UNROLL
    for (int j = first + run_length - 1; j > first; --j) {
      const bool same_key = held.keys[j] == held.keys[j - 1];
      const Word merged = Rule::merge(held.values[j - 1], held.values[j]);
      held.values[j - 1] = same_key ? merged : held.values[j - 1];
      held.keys[j] = same_key ? no_key : held.keys[j];
    }
    const u32 below = shuffle(whole_warp, held.keys[first], this_lane() - 1);
    const lane_set following = ballot(whole_warp, below == held.keys[first]) & ~1U;
    Word merged[] = {held.values[first]};
    if (!merge_runs<Rule::merge>(whole_warp, following, merged)) held.keys[first] = no_key;
    held.values[first] = merged[0];
  }
}

/// Whether most of the warp's lanes hold keys that rise slowly, as sorted indices do.
CUSMITH_DEVICE bool keys_rise(const u32* keys) {
  const bool rising = both(both(keys[0] <= keys[1], keys[1] <= keys[2]),
                           both(keys[2] <= keys[3], keys[3] - keys[0] < 32));
  return count_lanes(ballot(whole_warp, rising)) >= lanes_in_order;
}

/// The lanes that start with a key twice in a row.
CUSMITH_DEVICE lane_set repeating_lanes(const u32* keys) {
  return ballot(whole_warp,
                both(either(keys[0] == keys[1], keys[1] == keys[2]), keys[1] != no_key));
}

/// Merges each key that several lanes start with twice in a row, wherever else it is.
template <class Rule, class Word, int N>
CUSMITH_DEVICE void merge_busy_keys(batch<Word, N>& held) {
  const u32* const keys = held.keys;
  for (;;) {
    const lane_set repeating = repeating_lanes(keys);
    if (repeating == 0) return;
    // Warps leave the result in different lanes, which may have different copies of a table.
    const lane_set preferred = repeating & whole_warp >> threadIdx.x / 32;
    const u32 source = last_lane(preferred != 0 ? preferred : repeating);
    const u32 key = shuffle(whole_warp, keys[1], source);
    const lane_set holders = ballot(whole_warp, either(keys[0] == key, keys[3] == key));
    if (count_lanes(holders) < lanes_with_key) return;
    const Word total = extract_key<Rule>(held, key);
    held.keys[1] = this_lane() == source ? key : held.keys[1];
    held.values[1] = this_lane() == source ? total : held.values[1];
  }
}

/// Called by the whole warp, whose lanes hold runs. On keys without repeats, it costs a few
/// comparisons and a vote.
template <class Rule, class Word, int N>
CUSMITH_DEVICE void merge_batch(batch<Word, N>& held) {
  if (count_lanes(repeating_lanes(held.keys)) < lanes_with_repeats) return;
  // Among sorted keys, only one that spans the whole batch is better merged at once.
  const bool spans =
      shuffle(whole_warp, held.keys[0], 0) == shuffle(whole_warp, held.keys[N - 1], 31);
  if (spans || !keys_rise(held.keys)) merge_busy_keys<Rule>(held);
  if (count_lanes(repeating_lanes(held.keys)) >= lanes_with_runs) merge_neighbours<Rule>(held);
}

}  // namespace cusmith::detail
