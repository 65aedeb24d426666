// The retry loop, for every operation that hardware lacks.
//
// It compares bits, so it ends on a NaN and tells -0 from +0. Lanes that contend for a word form a
// team: each in turn applies its operation to the previous lane's result, and one compare-and-swap
// publishes the chain. That is a serial order, so nothing is reassociated.
#pragma once

#include "lanes.cuh"
#include "memory.cuh"

namespace cusmith::detail {

/// A cell, and the word that a compare-and-swap on it works on.
template <class Bits, bool Enclosed = needs_enclosing_word<Bits>>
struct slot {
  using word_type = Bits;

  CUSMITH_FUNCTION explicit slot(Bits* cell) : address(cell) {}
  CUSMITH_FUNCTION Bits get(Bits word) const { return word; }
  CUSMITH_FUNCTION Bits put(Bits, Bits bits) const { return bits; }
  CUSMITH_FUNCTION u32 leader(lane_set, lane_set team) const { return last_lane(team); }

  template <class Access>
  CUSMITH_FUNCTION Bits load() const {
    return load_word<Access>(address);
  }

  template <class Access>
  CUSMITH_FUNCTION Bits compare_and_swap(Bits expected, Bits desired) const {
    return compare_and_swap_word<Access>(address, expected, desired);
  }

  Bits* address;
};

template <class Bits>
struct slot<Bits, true> : field<Bits> {
  using word_type = u32;

  CUSMITH_FUNCTION explicit slot(Bits* cell) : field<Bits>(cell) {}

  /// A word's lower half may be the end of its allocation, so it takes 16-bit instructions.
  CUSMITH_FUNCTION bool sees_word() const { return sizeof(Bits) == 1 || this->shift != 0; }

  /// A lane that sees all the cells of its team.
  CUSMITH_FUNCTION u32 leader(lane_set lanes, lane_set team) const {
    const lane_set seeing = sizeof(Bits) == 1 ? team : team & ballot(lanes, sees_word());
    return last_lane(seeing != 0 ? seeing : team);
  }

  template <class Access>
  CUSMITH_FUNCTION u32 load() const {
    if (sees_word()) return load_word<Access>(this->address);
    return load_word<Access>(reinterpret_cast<u16*>(this->address));
  }

  template <class Access>
  CUSMITH_FUNCTION u32 compare_and_swap(u32 expected, u32 desired) const {
    if (sees_word()) return compare_and_swap_word<Access>(this->address, expected, desired);
    auto* const half = reinterpret_cast<u16*>(this->address);
    const u16 found = compare_and_swap_word<Access>(half, u16(expected), u16(desired));
    return (expected & 0xFFFF0000) | found;
  }
};

/// Replaces the cell by `update(old)` and returns `old`. With `Settles`, an update that changes
/// nothing doesn't write; that needs a current first read, where others start from a cached guess.
template <bool Settles, class Access, class Bits, class Update>
CUSMITH_FUNCTION Bits retry_bits(Bits* cell, Update update) {
  using word_type = typename slot<Bits>::word_type;
  constexpr bool may_skip = Settles && Access::relaxed;
  using first_read = access<true, relaxed_t, conditional<may_skip, typename Access::scope, block_t>>;

  const slot<Bits> mine(cell);
  word_type seen = mine.template load<first_read>();
  lane_set lanes = active_lanes();
  const lane_set following = followers(lanes, mine.address);
  Bits old = mine.get(seen);
  bool done = false;

  // The common case: no sign of contention, so each lane tries alone.
  if (following == 0) {
    const Bits next = update(old);
    done = may_skip && next == old;
    if (!done) {
      const word_type expected = seen;
      seen = mine.template compare_and_swap<Access>(expected, mine.put(expected, next));
      done = seen == expected;
    }
  }

  // Adjacent lanes make the first teams, since matching addresses is slow.
  for (bool adjacent = following != 0;; adjacent = false) {
    if (!done) {
      old = mine.get(seen);
      done = may_skip && update(old) == old;
    }
    lanes = ballot(lanes, !done);
    if (done) return old;

    const lane_set team =
        adjacent ? run_of_lanes(following) & lanes : matching_lanes(lanes, mine.address);
    const u32 leader = mine.leader(lanes, team);
    const word_type expected = shuffle(lanes, seen, leader);
    word_type next = expected;
    lane_set waiting = team;
    do {
      const u32 turn = waiting != 0 ? first_lane(waiting) : leader;
      if (waiting != 0 && turn == this_lane()) {
        old = mine.get(next);
        next = mine.put(next, update(old));
      }
      next = shuffle(lanes, next, turn);
      waiting &= waiting - 1;
    } while (any(lanes, waiting != 0));

    // The barriers extend the leader's release and acquire to its team.
    if constexpr (!Access::relaxed) sync_lanes(lanes);
    if (this_lane() == leader) seen = mine.template compare_and_swap<Access>(expected, next);
    if constexpr (!Access::relaxed) sync_lanes(lanes);
    seen = shuffle(lanes, seen, leader);
    done = seen == expected;
  }
}

template <auto Function, bool Settles, class T, class Access>
CUSMITH_FUNCTION T retry_function(T* cell, T operand, Access) {
  const auto bits = to_word(operand);
  const auto update = [bits](word_of<T> old) { return apply<Function>(old, bits); };
  return same_bits<T>(retry_bits<Settles, Access>(open_cell<Access>(cell), update));
}

/// Stores `Function(old, operand)`.
template <auto Function, class T, class Access>
CUSMITH_FUNCTION T retry(T* cell, same<T> operand, Access how) {
  return retry_function<Function, false>(cell, operand, how);
}

/// The same, for a function such as max that mostly leaves the cell alone: then it only reads.
template <auto Function, class T, class Access>
CUSMITH_FUNCTION T retry_if_changed(T* cell, same<T> operand, Access how) {
  return retry_function<Function, true>(cell, operand, how);
}

}  // namespace cusmith::detail
