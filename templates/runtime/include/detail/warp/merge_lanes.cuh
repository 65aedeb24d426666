// Merges the operands of a warp's lanes that reduce into one address, when that pays.
//
// No set of lanes is used across the turns of a loop, or after a branch has parted them. It would
// need `after_branch`, whose test costs more than the shuffles do. So all lanes work out each
// merge. If that may branch, as a user's may, the caller's lanes come from `lanes_around`.
#pragma once

#include "../arithmetic/ranks.cuh"
#include "../platform/lane_keys.cuh"
#include "../platform/memory.cuh"
#include "../platform/record_shuffles.cuh"
#include "merge_runs.cuh"

namespace cusmith::detail {

/// With fewer repeated addresses in a warp, memory merges them sooner than the lanes could.
inline constexpr u32 repeats_worth_merging = 8;

/// The active lanes, for use before and after code that `Branches` or doesn't.
template <bool Branches>
CUSMITH_FUNCTION lane_set lanes_around() {
  return Branches ? after_branch(active_lanes()) : active_lanes();
}

/// Without `opaque`, the compiler shifts first, and takes three instructions for one.
CUSMITH_FUNCTION bool has_bit(u32 number, u32 bit) { return opaque(number & bit) != 0; }

/// Moves each element down. A loop that takes the first element and calls this needs no
/// unrolling, where a run-time index would put the array in local memory.
template <int Places = 1, class T, int N>
CUSMITH_FUNCTION void advance(T (&array)[N]) {
  CUSMITH_UNROLL
  for (int j = Places; j < N; ++j) array[j - Places] = array[j];
}

/// Lanes are compared by this, which costs half as much as their whole addresses.
CUSMITH_FUNCTION u32 low_half(const void* address) { return static_cast<u32>(address_of(address)); }

CUSMITH_FUNCTION u32 upper_half(const void* address) {
  return static_cast<u32>(u64{address_of(address)} >> 32);
}

/// This lane's team; only itself in the rare warp where addresses differ in their upper half alone.
CUSMITH_FUNCTION lane_set find_team(lane_set lanes, const void* address) {
  const lane_set team = matching_lanes(lanes, low_half(address));
  const u32 upper = upper_half(address);
  const bool differ = any(lanes, shuffle(lanes, upper, last_lane(team)) != upper);
  return choose(differ, 1U << this_lane(), team);
}

/// Leaves each team's merged values in its first lane, and says whether this is one.
template <auto Merge, class Word, int N>
CUSMITH_FUNCTION bool merge_team(lane_set lanes, lane_set team, Word (&values)[N]) {
  constexpr u32 nobody = 32;
  const lane_set above = team & ~1U << this_lane();
  u32 partner = above != 0 ? first_lane(above) : nobody;
  // Each step doubles the distance to the partner.
  CUSMITH_UNROLL
  for (u32 distance = 1; distance < 32; distance *= 2) {
    if (!any(lanes, partner != nobody)) break;
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      const Word theirs = shuffle(lanes, values[k], partner);
      values[k] = choose(partner != nobody, apply<Merge>(values[k], theirs), values[k]);
    }
    const u32 their_partner = shuffle(lanes, partner, partner);
    if (partner != nobody) partner = their_partner;
  }
  return (team & ~(~0U << this_lane())) == 0;
}

/// For lanes that are known to repeat addresses. Runs are merged as such if at least
/// `enough_followers` lanes continue one. False if another lane has taken over this one's `value`.
template <auto Merge, class Word>
CUSMITH_FUNCTION bool merge_repeats(lane_set lanes, const void* address, Word& value,
                                    u32 enough_followers) {
  const lane_set following = followers(lanes, address);
  using ranks = ranked<Merge>;
  Word values[] = {ranks::from_operand(value)};
  const bool leads = count_lanes(following) >= enough_followers
                         ? merge_runs<ranks::merge>(lanes, following, values)
                         : merge_team<ranks::merge>(lanes, find_team(lanes, address), values);
  value = ranks::to_operand(values[0]);
  return leads;
}

template <class Word>
struct merged_value {
  Word value;
  bool leads;
};

template <auto Merge, bool Branches, class Word>
CUSMITH_OUT_OF_LINE merged_value<Word> merge_out_of_line(const void* address, Word value);

/// `merge_repeats` for any lanes. One vote looks for two cheap signs of repeats: the address of the
/// lane below (sorted or segmented indices), and that of the last lane (few distinct ones). The
/// vote may err, as it only picks a method. With `Compact`, the merge is a call.
template <auto Merge, bool Compact = false, bool Branches = false, class Word>
CUSMITH_FUNCTION bool merge_lanes(lane_set lanes, const void* address, Word& value) {
  const u32 low = low_half(address);
  const u32 below = shuffle(lanes, low, this_lane() - 1);
  const u32 last = shuffle(lanes, low, last_lane(lanes));
  if (count_lanes(ballot(lanes, low == below || low == last)) < repeats_worth_merging) return true;
  if constexpr (Compact) {
    const auto merged = merge_out_of_line<Merge, Branches>(address, value);
    value = merged.value;
    return merged.leads;
  } else {
    return merge_repeats<Merge>(lanes, address, value,
                                (count_lanes(ballot(lanes, low == last)) + 1) / 2);
  }
}

/// It votes again, as lanes of several calls may arrive together.
template <auto Merge, bool Branches, class Word>
CUSMITH_OUT_OF_LINE merged_value<Word> merge_out_of_line(const void* address, Word value) {
  const bool leads = merge_lanes<Merge>(lanes_around<Branches>(), address, value);
  return {value, leads};
}

}  // namespace cusmith::detail
