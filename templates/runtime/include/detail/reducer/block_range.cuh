// A block_reducer, on words.
#pragma once

#include "../warp/rejoin.cuh"
#include "block_table.cuh"
#include "partials.cuh"
#include "row.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

template <class Reduction, class Access>
class block_range {
  using bits = typename Reduction::bits;
  using slots = partials<Reduction>;
  using slot = typename slots::slot;

  /// Storage of a narrow type can't hold partials, so it is a range of its own. That needs an
  /// identity that tells a clear element; without one, the storage serves as a cache.
  static constexpr bool may_be_narrow = sizeof(bits) < sizeof(slot) && !slots::is_marked;

 public:
  /// With `own_type`, the storage is as many elements as the target has.
  CUSMITH_DEVICE block_range(range<Reduction, Access> target_range, void* storage, size_t bytes,
                             bool own_type)
      : target{target_range.data, target_range.count},
        table_(storage, bytes, target.count),
        narrow_{static_cast<bits*>(storage), target.count},
        is_narrow_(own_type) {}

  CUSMITH_DEVICE bool caching() const { return table_.caching(); }

  CUSMITH_DEVICE void clear() const {
    if (!is_narrow()) return table_.clear();
    for (u32 i = block::rank(); i < narrow_.count; i += block::size())
      narrow_.data[i] = Reduction::identity();
    sync_whole_block();
  }

  CUSMITH_DEVICE void flush() const {
    if (!is_narrow()) {
      return table_.drain([this](u32 index, slot own) {
        // Padding can hide that a slot of a cache is clear, and such a one has no element.
        if (!Reduction::is_expression || index < target.count)
          target.update(index, slots::to_operand(own));
      });
    }
    sync_whole_block();
    for (u32 i = block::rank(); i < narrow_.count; i += block::size()) {
      if (narrow_.data[i] != Reduction::identity()) target.update(i, narrow_.data[i]);
      narrow_.data[i] = Reduction::identity();
    }
    block::sync();
  }

  template <int N, class Operand>
  CUSMITH_DEVICE void update(size_t index, Operand operand) const {
    if constexpr (may_be_narrow) {
      if (is_narrow_) return update_row<N>(narrow_, index, operand);
    }
    if constexpr (Reduction::neutral && N * sizeof(bits) <= window_bytes) {
      update_short_row<N>(index, operand);
    } else {
      for (int k = 0; k < N; ++k) update_short_row<1>(index + k, [&](int) { return operand(k); });
    }
  }

  /// Compact, since each update has the code for a miss, and a kernel's loop of several must fit in
  /// the instruction cache.
  range<Reduction, Access, true> target;

 private:
  CUSMITH_DEVICE bool is_narrow() const { return may_be_narrow && is_narrow_; }

  template <int N, class Operand>
  CUSMITH_DEVICE void update_short_row(size_t index, Operand operand) const {
    if constexpr (N % 2 == 0 && slots::by_exchange && is_same<slot, u32>) {
      if (update_pairs<N>(index, operand)) return;
    }
    if (!table_.caching()) {
      CUSMITH_UNROLL
      for (int k = 0; k < N; ++k) accumulate(true, table_.copy_of(index) + k, operand(k));
      return;
    }
    // What the cache misses goes on as a row, with the identity in place of the rest.
    const lane_set lanes = active_lanes();
    bits missed[N];
    bool any_missed = false;
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      slot* own;
      const bool hit = table_.find(index + k, own);
      accumulate(hit, own, operand(k));
      missed[k] = choose(hit && N > 1, Reduction::identity(), operand(k));
      any_missed |= !hit;
    }
    if (any_missed) update_row<N>(target, index, [&](int k) { return missed[k]; });
    rejoin(lanes);
  }

  CUSMITH_DEVICE void accumulate(bool hit, slot* own, bits operand) const {
    if constexpr (is_record<bits>) {
      accumulate_members(hit, own, operand);
    } else {
      update_slot<typename slots::partial>(hit, own, slots::from_operand(operand));
    }
  }

  struct member_updater {
    template <class Member, class Word>
    CUSMITH_DEVICE void operator()(Member, Word* own, Word value, Word) const {
      self.template update_slot<typename Member::slots::partial>(true, own, value);
    }

    const block_range& self;
  };

  CUSMITH_DEVICE void accumulate_members(bool hit, slot* own, bits operand) const {
    const lane_set lanes = slots::has_loops ? active_lanes() : 0;
    if (hit) Reduction::update_slot(own, slots::lift(operand), member_updater{*this});
    rejoin(lanes);
  }

  template <class Partial, class Word>
  CUSMITH_DEVICE void update_slot(bool hit, Word* own, Word value) const {
    if constexpr (Partial::by_exchange) {
      exchange<Partial::merge>(own, hit ? value : Partial::identity(), Partial::identity());
    } else if constexpr (Partial::direct) {
      if (hit) Partial::update(own, value, reducing<block_t>{});
    } else {
      const lane_set lanes = active_lanes();
      if (hit) Partial::update(own, value, reducing<block_t>{});
      rejoin(lanes);
    }
  }

  template <auto Merge, class Word>
  CUSMITH_DEVICE void exchange(Word* own, Word value, Word identity) const {
    if (value != identity && crowded_ == 0) {
      value = take_and_put_once<Merge>(own, value, identity, reducing<block_t>{});
    }
    const lane_set lanes = active_lanes();
    if (any(lanes, value != identity)) {
      crowded_ =
          exchange_to_the_end<Merge, Reduction::is_expression>(own, value, identity, crowded_ != 0);
      rejoin(lanes);
    }
  }

  CUSMITH_FUNCTION static two<u32> merge_pairs(two<u32> a, two<u32> b) {
    return {slots::merge(a.low, b.low), slots::merge(a.high, b.high)};
  }

  /// Exchanges two slots at a time, if the row starts on such a pair.
  template <int N, class Operand>
  CUSMITH_DEVICE bool update_pairs(size_t index, Operand operand) const {
    if (table_.caching() || !has_alignment(table_.copy_of(index), 8)) return false;
    auto* const own = reinterpret_cast<u64*>(table_.copy_of(index));
    const u64 identity = to_word(two<u32>{slots::vacant(), slots::vacant()});
    CUSMITH_UNROLL
    for (int k = 0; k < N; k += 2) {
      const two<u32> pair{slots::from_operand(operand(k)), slots::from_operand(operand(k + 1))};
      exchange<merge_pairs>(own + k / 2, to_word(pair), identity);
    }
    return true;
  }

  block_table<slots> table_;
  range<Reduction, reducing<block_t>, true> narrow_;
  bool is_narrow_;
  /// A hint: this lane's last update met many others in its slot, so the next starts by merging.
  mutable u32 crowded_ = 0;
};

}  // namespace cusmith::detail

#endif  // __CUDACC__
