// The reduction of an aggregate: each member by its own reduction, in memory and in a block's
// slots.
#pragma once

#include "ordered_partials.cuh"
#include "strip.cuh"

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

  static constexpr u32 offset = Offset;
  static constexpr u32 count = Count;

  /// Where its partial results end in a slot, if they follow `before` bytes.
  CUSMITH_FUNCTION static constexpr size_t slot_end(size_t before) {
    return round_up(before, sizeof(slot)) + Count * sizeof(slot);
  }
};

/// Where the partial results of `Member` start in a slot.
template <class Member, class... Members>
CUSMITH_FUNCTION constexpr u32 first_slot_of() {
  size_t end = 0;
  ((end = Members::offset < Member::offset ? Members::slot_end(end) : end), ...);
  return static_cast<u32>(round_up(end, sizeof(typename Member::slot)));
}

template <class Access>
struct update_member {
  template <class Member, class Word>
  CUSMITH_FUNCTION void operator()(Member, Word* word, Word value,
                                   [[maybe_unused]] Word seen) const {
    // Another read would wait for the updates of the members before.
    if constexpr (Member::is_ordered) {
      Member::reduction::update(word, value, after_reading<Word, Access>{seen});
    } else {
      Member::reduction::update(word, value, Access{});
    }
  }
};

/// `Members` are in the order of their offsets.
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

  template <class Member>
  using in_cell = strip<Member, typename Member::reduction, Member::offset>;
  template <class Member>
  struct in_slot
      : strip<Member, typename Member::slots::partial, first_slot_of<Member, Members...>()> {};

  CUSMITH_FUNCTION static bits identity() {
    bits made{};
    (in_cell<Members>::fill(made, Members::reduction::identity()), ...);
    return made;
  }

  CUSMITH_FUNCTION static bits merge(bits a, bits b) {
    bits made{};
    (in_cell<Members>::template merge<Members::reduction::merge>(made, a, b), ...);
    return made;
  }

  template <class Access>
  CUSMITH_FUNCTION static void update(bits* cell, bits operand, Access) {
    update_strips<in_cell<Members>...>(cell, operand, update_member<Access>{});
  }

  // The same on partial results, for member_partials.

  template <class Slot>
  CUSMITH_FUNCTION static void clear_slot(Slot& made) {
    (in_slot<Members>::fill(made, Members::slots::vacant()), ...);
  }

  template <class Slot>
  CUSMITH_FUNCTION static void to_slot(Slot& made, const bits& operand) {
    (in_slot<Members>::template convert<Members::slots::lift, in_cell<Members>>(made, operand),
     ...);
  }

  template <class Slot>
  CUSMITH_FUNCTION static void from_slot(bits& made, const Slot& own) {
    (in_cell<Members>::template convert<Members::slots::to_operand, in_slot<Members>>(made, own),
     ...);
  }

  template <class Slot>
  CUSMITH_FUNCTION static void merge_slots(Slot& made, const Slot& a, const Slot& b) {
    (in_slot<Members>::template merge<Members::slots::merge>(made, a, b), ...);
  }

  /// `update` is as for `strip::send`.
  template <class Slot, class Update>
  CUSMITH_FUNCTION static void update_slot(Slot* own, const Slot& value, Update update) {
    update_strips<in_slot<Members>...>(own, value, update);
  }

  /// Calls `visit(member, offset in a slot)` for each member's first element.
  template <class Visit>
  CUSMITH_FUNCTION static void for_each_member(Visit visit) {
    (visit(Members{}, in_slot<Members>::at(0)), ...);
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
    slot made{};
    Reduction::clear_slot(made);
    return made;
  }

  CUSMITH_FUNCTION static slot lift(bits operand) {
    slot made{};
    Reduction::to_slot(made, operand);
    return made;
  }

  CUSMITH_FUNCTION static slot merge(slot a, slot b) {
    slot made{};
    Reduction::merge_slots(made, a, b);
    return made;
  }

  CUSMITH_FUNCTION static bits to_operand(slot own) {
    bits made{};
    Reduction::from_slot(made, own);
    return made;
  }

  CUSMITH_FUNCTION static void clear(slot& own) { own = vacant(); }
  CUSMITH_FUNCTION static bool is_clear(slot own) { return own == vacant(); }
  CUSMITH_FUNCTION static bool absorb(slot& own, slot other) {
    own = merge(own, other);
    return true;
  }
};

template <class Reduction>
struct partials<Reduction, enable_if<is_record<typename Reduction::bits>>>
    : member_partials<Reduction> {};

}  // namespace cusmith::detail
