// The partial results of an aggregate, which merge member by member, with no lock.
#pragma once

#include "../../reducer/aggregate.cuh"
#include "records.cuh"

namespace cusmith::detail::scattering {

/// Gives a member that settles a `deposit` of one compare-and-swap. A loop of those would part the
/// warp's lanes.
template <class Slots>
struct swapped : Slots {
  using slot = typename Slots::slot;

  CUSMITH_DEVICE static slot deposit(slot* own, slot value) {
    const slot seen = peek_word(own);
    const slot next = Slots::merge(seen, value);
    const bool failed = next != seen && compare_and_swap_word<with_result<reducing<block_t>>>(
                                            own, seen, next) != seen;
    return failed ? value : Slots::vacant();
  }
};

template <class Reduction>
struct memberwise : member_partials<Reduction, odd_multiple(Reduction::slot_bytes(),
                                                            Reduction::slot_alignment())> {
  using format = void;

  static constexpr u32 atomics = Reduction::elements;

  CUSMITH_FUNCTION static auto empty() {
    return same_bits<typename Reduction::bits>(Reduction::value_type::identity());
  }

  template <class Slot, int N>
  CUSMITH_DEVICE static bool deposit_all(Slot* slots, const batch<Slot, N>& held) {
    bool crowded = false;
    Reduction::for_each_member([&](auto one, u32 first) {
      using rule = typename decltype(one)::slots;
      using partial = typename rule::partial;
      CUSMITH_UNROLL
      for (u32 k = 0; k < one.count; ++k) {
        const u32 at = first + k * u32{sizeof(typename rule::slot)};
        if constexpr (rule::by_exchange) {
          crowded |= deposit_words<rule>(slots, held, at);
        } else if constexpr (partial::settles && !partial::direct) {
          crowded |= deposit_words<swapped<rule>>(slots, held, at);
        } else {
          update_words<partial>(slots, held, at);
        }
      }
    });
    return crowded;
  }

 private:
  /// The words at one offset of all slots are a table of their own, with gaps.
  template <class Rule, class Slot, int N>
  CUSMITH_DEVICE static bool deposit_words(Slot* slots, const batch<Slot, N>& held, u32 offset) {
    using word = typename Rule::slot;
    word* const table = word_in<word>(slots, offset);
    batch<word, N> left;
    bool some_left = false;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      left.keys[j] = held.keys[j] * u32{sizeof(Slot) / sizeof(word)};
      left.values[j] = Rule::vacant();
      if (held.keys[j] != no_key)
        left.values[j] =
            Rule::deposit(table + left.keys[j], held.values[j].template get<word>(offset));
      some_left |= left.values[j] != Rule::vacant();
    }
    return any(whole_warp, some_left) && deposit_leftovers<Rule>(table, left);
  }

  template <class Partial, class Slot, int N>
  CUSMITH_DEVICE static void update_words(Slot* slots, const batch<Slot, N>& held, u32 offset) {
    using word = typename Partial::bits;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      if (held.keys[j] == no_key) continue;
      word* const own = word_in<word>(slots + held.keys[j], offset);
      const word value = held.values[j].template get<word>(offset);
      if constexpr (Partial::settles) {
        if (const word seen = peek_word(own); Partial::merge(seen, value) == seen) continue;
      }
      Partial::update(own, value, reducing<block_t>{});
    }
  }
};

}  // namespace cusmith::detail::scattering
