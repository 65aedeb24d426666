// The reduction of an aggregate: each member by its own reduction, in memory and in a block's
// slots.
#pragma once

#include "ordered_partials.cuh"

namespace cusmith::detail {

/// `Count` adjacent elements, which start `Offset` bytes into their aggregate.
template <class Op, class Tag, u32 Offset, u32 Count = 1>
struct aggregate_member {
  using reduction = reduction_of<Op, Tag>;
  using bits = typename reduction::bits;
  using arithmetic = typename reduction::arithmetic;
  static constexpr bool is_ordered = is_any_of<Op, op::min, op::max, op::fmin, op::fmax> &&
                                     is_any_of<arithmetic, f32, f64> && !reduction::is_expression;
  using slots = conditional<is_ordered, ordered_partials<Op, arithmetic>, partials<reduction>>;
  using slot = typename slots::slot;

  static constexpr u32 count = Count;

  /// Where its partial results end in a slot, if they follow `before` bytes.
  CUSMITH_FUNCTION static constexpr size_t slot_end(size_t before) {
    return round_up(before, sizeof(slot)) + Count * sizeof(slot);
  }

  template <class Visit>
  CUSMITH_FUNCTION static void for_each(u32& before, Visit& visit) {
    const auto first_slot = static_cast<u32>(round_up(before, sizeof(slot)));
    CUSMITH_UNROLL
    for (u32 k = 0; k < Count; ++k)
      visit(aggregate_member{}, Offset + k * u32{sizeof(bits)}, first_slot + k * u32{sizeof(slot)});
    before = static_cast<u32>(slot_end(before));
  }
};

template <class Word, class Record>
CUSMITH_FUNCTION Word* word_in(Record* whole, u32 offset) {
  return reinterpret_cast<Word*>(reinterpret_cast<u8*>(whole) + offset);
}

template <class T, class... Members>
struct by_members : reduction_on<record_of<T>, void> {
  using value_type = T;
  using bits = record_of<T>;

  static constexpr u32 elements = (Members::count + ...);
  static constexpr bool is_expression = (Members::reduction::is_expression || ...);
  static constexpr bool sums_narrow_floats = (Members::slots::sums_narrow_floats || ...);
  static constexpr bool all_direct_in_slots = (Members::slots::partial::direct && ...);
  static constexpr bool any_by_exchange = (Members::slots::by_exchange || ...);

  CUSMITH_FUNCTION static constexpr size_t slot_alignment() {
    size_t most = 0;
    ((most = larger(most, sizeof(typename Members::slot))), ...);
    return most;
  }

  CUSMITH_FUNCTION static constexpr size_t slot_bytes() {
    size_t end = 0;
    ((end = Members::slot_end(end)), ...);
    return round_up(end, slot_alignment());
  }

  /// Calls `visit(member, offset, offset in a slot)` for each element of each member.
  template <class Visit>
  CUSMITH_FUNCTION static void for_each(Visit visit) {
    u32 before = 0;
    (Members::for_each(before, visit), ...);
  }

  /// Calls `update(member, word, operand, seen)` for the elements of a cell, or with `InSlot` of a
  /// slot. Those that settle are all read first, and left out if the operand can't change them.
  template <bool InSlot, class Record, class Update>
  CUSMITH_FUNCTION static void for_each_change(Record* cell, const Record& operand, Update update) {
    Record seen{};
    bool some_change = false;
    const auto for_each_word = [&](auto visit) {
      for_each([&](auto one, u32 in_cell, u32 in_slot) {
        using rule = conditional<InSlot, typename decltype(one)::slots::partial,
                                 typename decltype(one)::reduction>;
        using word = typename rule::bits;
        const u32 at = InSlot ? in_slot : in_cell;
        const word value = operand.template get<word>(at);
        const word old = seen.template get<word>(at);
        visit(rule::settles, rule::settles && rule::merge(old, value) != old, at,
              word_in<word>(cell, at), [&] { update(one, word_in<word>(cell, at), value, old); });
      });
    };
    for_each_word([&](bool settles, bool, u32 at, auto* word, auto) {
      if (settles) seen.put(at, peek_word(word));
    });
    for_each_word([&](bool settles, bool changes, u32, auto*, auto send) {
      if (!settles) send();
      some_change |= changes;
    });
    if (!some_change) return;
    for_each_word([](bool, bool changes, u32, auto*, auto send) {
      if (changes) send();
    });
  }

  CUSMITH_FUNCTION static bits identity() {
    bits made{};
    for_each([&](auto one, u32 at, u32) { made.put(at, decltype(one)::reduction::identity()); });
    return made;
  }

  CUSMITH_FUNCTION static bits merge(bits a, bits b) {
    bits made{};
    for_each([&](auto one, u32 at, u32) {
      using word = typename decltype(one)::bits;
      made.put(at,
               decltype(one)::reduction::merge(a.template get<word>(at), b.template get<word>(at)));
    });
    return made;
  }

  template <class Access>
  CUSMITH_FUNCTION static void update(bits* cell, bits operand, Access how) {
    for_each_change<false>(cell, operand,
                           [&](auto one, auto* word, auto value, [[maybe_unused]] auto seen) {
                             // Another read would wait for the updates of the members before.
                             if constexpr (decltype(one)::is_ordered) {
                               decltype(one)::reduction::update(
                                   word, value, after_reading<decltype(seen), Access>{seen});
                             } else {
                               decltype(one)::reduction::update(word, value, how);
                             }
                           });
  }
};

/// An aggregate's partial results, as partials.cuh has them for a word. `Bytes` may add padding.
template <class Reduction, size_t Bytes = Reduction::slot_bytes()>
struct member_partials {
  using bits = typename Reduction::bits;
  using slot = record<Bytes, Reduction::slot_alignment()>;

  static constexpr bool is_marked = false;
  static constexpr bool sums_narrow_floats = Reduction::sums_narrow_floats;
  static constexpr bool by_exchange = Reduction::any_by_exchange;
  static constexpr bool has_loops = !Reduction::all_direct_in_slots;
  static constexpr u32 copies = by_exchange ? 1024 : 32;
  static constexpr u32 cached_copies = by_exchange ? 16 : 1;

  CUSMITH_FUNCTION static slot vacant() {
    return make([](auto one, u32, u32) { return decltype(one)::slots::vacant(); });
  }

  CUSMITH_FUNCTION static slot lift(bits operand) {
    return make([&](auto one, u32 at, u32) {
      return decltype(one)::slots::lift(operand.template get<typename decltype(one)::bits>(at));
    });
  }

  CUSMITH_FUNCTION static slot merge(slot a, slot b) {
    return make([&](auto one, u32, u32 at) {
      using word = typename decltype(one)::slot;
      return decltype(one)::slots::merge(a.template get<word>(at), b.template get<word>(at));
    });
  }

  CUSMITH_FUNCTION static bits to_operand(slot own) {
    bits made{};
    Reduction::for_each([&](auto one, u32 at, u32 in_slot) {
      using slots = typename decltype(one)::slots;
      made.put(at, slots::to_operand(own.template get<typename slots::slot>(in_slot)));
    });
    return made;
  }

  CUSMITH_FUNCTION static void clear(slot& own) { own = vacant(); }
  CUSMITH_FUNCTION static bool is_clear(slot own) { return own == vacant(); }
  CUSMITH_FUNCTION static bool absorb(slot& own, slot other) {
    own = merge(own, other);
    return true;
  }

 private:
  template <class Part>
  CUSMITH_FUNCTION static slot make(Part part) {
    slot made{};
    Reduction::for_each(
        [&](auto one, u32 at, u32 in_slot) { made.put(in_slot, part(one, at, in_slot)); });
    return made;
  }
};

template <class Reduction>
struct partials<Reduction, enable_if<is_record<typename Reduction::bits>>>
    : member_partials<Reduction> {};

}  // namespace cusmith::detail
