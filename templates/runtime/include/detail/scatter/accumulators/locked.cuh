// The partial results of a user's struct, which merge whole. The last word of one says whether it
// has a value, and in shared memory it is also the slot's lock.
#pragma once

#include "records.cuh"

namespace cusmith::detail::scattering {

template <class T, auto Merge, auto Identity>
struct locked {
  using bits = conditional<alignof(T) == sizeof(T) && sizeof(T) <= 16,
                           word<smaller(alignof(T), 16)>, record_of<T>>;
  using format = conditional<is_record<bits>, void, arithmetic_of<T>>;
  using slot = record<odd_multiple(round_up(sizeof(T), 4) + 4, 4), 4>;

  static constexpr bool by_exchange = true;
  static constexpr u32 atomics = 1;

  CUSMITH_FUNCTION static bits empty() { return same_bits<bits>(Identity()); }
  CUSMITH_FUNCTION static slot vacant() { return {}; }

  CUSMITH_FUNCTION static slot lift(bits term) {
    const auto given = same_bits<in_units>(term);
    slot made{};
    CUSMITH_UNROLL
    for (u32 k = 0; k < given.units; ++k) made.put(k * unit_bytes, given.parts[k]);
    made.parts[state] = full;
    return made;
  }

  CUSMITH_FUNCTION static bits to_operand(slot own) {
    in_units made;
    CUSMITH_UNROLL
    for (u32 k = 0; k < made.units; ++k)
      made.parts[k] = own.template get<typename in_units::unit>(k * unit_bytes);
    return same_bits<bits>(made);
  }

  CUSMITH_FUNCTION static slot merge(slot a, slot b) {
    if (b.parts[state] == unused) return a;
    if (a.parts[state] == unused) return b;
    return lift(same_bits<bits>(Merge(same_bits<T>(to_operand(a)), same_bits<T>(to_operand(b)))));
  }

  /// Gives `value` back if the slot is taken.
  CUSMITH_DEVICE static slot deposit(slot* own, slot value) {
    return choose(try_deposit(own, value), vacant(), value);
  }

  /// In a round, each lane tries its next update, so one that must try again holds up no other. The
  /// values stay as they are, and what is constant in them takes no registers.
  template <int N>
  CUSMITH_DEVICE static bool deposit_all(slot* slots, const batch<slot, N>& held) {
    u32 pending = 0;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) pending |= held.keys[j] != no_key ? 1U << j : 0;
    bool crowded = false;
    CUSMITH_NO_UNROLL
    for (u32 round = 0; any(whole_warp, pending != 0); ++round) {
      crowded |= round == N + rounds_when_crowded;
      batch<slot, 1> next{{held.keys[N - 1]}, {held.values[N - 1]}};
      CUSMITH_UNROLL
      for (int j = N - 2; j >= 0; --j) {
        next.keys[0] = has_bit(pending, 1U << j) ? held.keys[j] : next.keys[0];
        next.values[0] = choose(has_bit(pending, 1U << j), held.values[j], next.values[0]);
      }
      bool failed = pending != 0 && !try_deposit(slots + next.keys[0], next.values[0]);
      if (count_lanes(ballot(whole_warp, failed)) >= lanes_with_leftovers) {
        next.values[0] = choose(failed, next.values[0], vacant());
        deposit_leftovers<locked>(slots, next);
        crowded = true;
        failed = false;
      }
      if (!failed) pending &= pending - 1;
    }
    return crowded;
  }

 private:
  CUSMITH_DEVICE static bool try_deposit(slot* own, slot value) {
    slot held{};
    held.parts[state] = exchange_word<access<true, acquire_t, block_t>>(own->parts + state, taken);
    if (held.parts[state] == taken) return false;
    CUSMITH_UNROLL
    for (u32 k = 0; k < words; ++k) held.parts[k] = peek_word(own->parts + k);
    held = merge(held, value);
    CUSMITH_UNROLL
    for (u32 k = 0; k < words; ++k) store_word<reducing<block_t>>(own->parts + k, held.parts[k]);
    store_word<access<false, release_t, block_t>>(own->parts + state, full);
    return true;
  }

  using in_units = record<sizeof(T), sizeof(T) % 4 == 0 ? 4 : 1>;
  static constexpr u32 unit_bytes = sizeof(typename in_units::unit);
  static constexpr u32 words = divide_up(sizeof(T), 4);
  static constexpr u32 state = slot::units - 1;
  static constexpr u32 unused = 0;
  static constexpr u32 full = 1;
  static constexpr u32 taken = 2;
};

}  // namespace cusmith::detail::scattering
