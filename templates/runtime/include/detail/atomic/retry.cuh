// The retry loop, for every operation that hardware lacks.
//
// It compares bits, so it ends on a NaN and tells -0 from +0. Lanes that contend for a word form a
// team: each applies its operation to the previous lane's result, and one compare-and-swap
// publishes the chain. That is a serial order, so nothing is reassociated.
#pragma once

#include "../platform/memory.cuh"
#include "../warp/teams.cuh"

namespace cusmith::detail {

/// A cell, and the word that a compare-and-swap on it works on. For enclosed ones see narrow.cuh.
template <class Bits, bool Enclosed = needs_enclosing_word<Bits>>
struct slot;

template <class Bits>
struct slot<Bits, false> {
  static constexpr bool halves = false;

  CUSMITH_FUNCTION explicit slot(Bits* cell) : address(cell) {}
  CUSMITH_FUNCTION Bits get(Bits word) const { return word; }
  CUSMITH_FUNCTION Bits put(Bits, Bits bits) const { return bits; }
  CUSMITH_FUNCTION bool sees_word() const { return true; }

  template <class Access>
  CUSMITH_FUNCTION Bits load() const {
    return load_word<Access>(address);
  }

  template <class Access>
  CUSMITH_FUNCTION Bits compare_and_swap(Bits expected, Bits desired, bool) const {
    return compare_and_swap_word<Access>(address, expected, desired);
  }

  Bits* address;
};

/// One attempt by each `team` among `lanes`; true if this lane's went through. `seen` is the word
/// as last known, and `old` becomes what this lane's update was applied to.
template <bool MaySkip, class Access, class Bits, class Word, class Update>
CUSMITH_FUNCTION bool try_as_team(const slot<Bits>& mine, lane_set lanes, lane_set team, Word& seen,
                                  Bits& old, Update& update) {
  constexpr bool halves = slot<Bits>::halves;
  const lane_set seeing = halves ? team & ballot(lanes, mine.sees_word()) : team;
  const bool whole_word = !halves || seeing != 0;
  const u32 last = last_lane(team);
  const Word expected = shuffle(lanes, seen, halves && whole_word ? last_lane(seeing) : last);

  // Every lane keeps applying its update to its predecessor's result, without a branch. After k
  // rounds the first k lanes have their final values.
  const lane_set before = team & ~(~0U << this_lane());
  const u32 predecessor = last_lane(before);
  Word word = expected;
  Word next;
  for (int waiting = static_cast<int>(count_lanes(before));; --waiting) {
    const bool again = any(lanes, waiting > 0);
    old = mine.get(word);
    next = mine.put(word, update(old));
    if (!again) break;
    const Word handed = shuffle(lanes, next, predecessor);
    if (before != 0) word = handed;
  }

  // The barriers extend the last lane's release and acquire to its team.
  if constexpr (!Access::relaxed) sync_lanes(lanes);
  seen = expected;
  if (this_lane() == last && !(MaySkip && next == expected)) {
    seen = mine.template compare_and_swap<Access>(expected, next, whole_word);
  }
  if constexpr (!Access::relaxed) sync_lanes(after_branch(lanes));
  seen = shuffle(after_branch(lanes), seen, last);
  return seen == expected;
}

/// Replaces the cell by `update(old)` and returns `old`. With `Settles`, an update that changes
/// nothing doesn't write; that needs a current first read, where others start from a cached guess.
/// `Branches` says that `update` may branch, as a user's may.
template <bool Settles, class Access, bool Branches = false, class Bits, class Update>
CUSMITH_FUNCTION Bits retry_bits(Bits* cell, Update update) {
  constexpr bool may_skip = Settles && Access::relaxed;
  using first_read =
      access<true, relaxed_t, conditional<may_skip, typename Access::scope, block_t>>;

  const auto lanes_here = [] { return Branches ? after_branch(active_lanes()) : active_lanes(); };

  const slot<Bits> mine(cell);
  auto seen = mine.template load<first_read>();
  lane_set lanes = lanes_here();
  lane_set following = followers(lanes, mine.address);
  Bits old = mine.get(seen);
  const Bits next = update(old);
  bool done = may_skip && next == old;

  // Each set of lanes is read afresh: with one from a ballot, ptxas checks it before every shuffle.
  if (following != 0) {
    if constexpr (may_skip) {
      // An upper half stays with a lower one that has work to do, which spares it the 16-bit swap.
      const lane_set busy = ballot(lanes, !done);
      const lane_set staying = slot<Bits>::halves ? busy | (busy << 1 & following) : busy;
      if ((staying >> this_lane() & 1) == 0) return old;
      // A lane that left may be back already with another cell, so the runs are found again.
      lanes = lanes_here();
      following = followers(lanes, mine.address);
    }
    // Adjacent lanes make the first teams, since matching addresses is slow.
    const lane_set team = run_of_lanes(following);
    done = try_as_team<may_skip, Access>(mine, lanes, team, seen, old, update);
  } else if (!done) {
    const auto expected = seen;
    seen = mine.template compare_and_swap<Access>(expected, mine.put(seen, next), mine.sees_word());
    done = seen == expected;
  }

  for (;;) {
    if (may_skip && !done) {
      old = mine.get(seen);
      done = update(old) == old;
    }
    sync_lanes(after_branch(lanes));
    if (done) return old;
    lanes = lanes_here();
    const lane_set team = matching_lanes(lanes, mine.address);
    done = try_as_team<may_skip, Access>(mine, lanes, team, seen, old, update);
  }
}

}  // namespace cusmith::detail
