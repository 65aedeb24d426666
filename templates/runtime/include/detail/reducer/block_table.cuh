// Lays out a block_reducer's shared memory: as copies of the whole range where one fits, and
// otherwise as a cache of some of its elements.
#pragma once

#include "../platform/block.cuh"
#include "../platform/memory.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

/// `Slots` gives the type `slot`, the most `copies` that help, `clear(slot)`, `is_clear(slot)`, and
/// `absorb(slot, other)`, which merges two that no thread is updating, or is false if they don't
/// fit one.
template <class Slots>
class block_table {
 public:
  using slot = typename Slots::slot;

  CUSMITH_DEVICE block_table(void* storage, size_t bytes, size_t count) {
    const size_t skipped = smaller((0 - address_of(storage)) % alignment, bytes);
    const auto usable = static_cast<u32>(smaller(bytes - skipped, 1U << 30));
    const u32 room = usable / sizeof(slot);
    slots_ = reinterpret_cast<slot*>(static_cast<u8*>(storage) + skipped);
    caching_ = count > room;
    count_ = caching_ ? usable / u32{sizeof(slot) + sizeof(u32)} : static_cast<u32>(count);
    // An odd number of 8-byte units spreads one element's copies over the banks.
    stride_ = sizeof(slot) == 4 ? ((count_ + 1) / 2 | 1) * 2 : count_ | 1;
    copies_ =
        caching_ ? 1 : larger(smaller(smaller(room / stride_, Slots::copies), block::size()), 1);
    // An odd number doesn't fall into step with kernels that give every second or fourth lane the
    // same part of the range.
    if (copies_ > 2 && copies_ < block::size()) copies_ = (copies_ - 1) | 1;
    if (copies_ == 1) stride_ = count_;
    mine_ = slots_ + block::rank() % copies_ * stride_;
  }

  CUSMITH_DEVICE bool caching() const { return caching_; }

  /// This thread's slot for an element, if the table is no cache.
  CUSMITH_DEVICE slot* copy_of(size_t index) const { return mine_ + static_cast<u32>(index); }

  /// Points `found` at the cache's slot for an element; false if another element has that slot. The
  /// first that asks for a slot keeps it, and the busiest ones tend to ask first.
  CUSMITH_DEVICE bool find(size_t index, slot*& found) const {
    const auto key = static_cast<u32>(index);
    const auto place = static_cast<u32>(u64{key * 0x9E3779B1U} * count_ >> 32);
    found = slots_ + place;
    if (index >= unowned || count_ == 0) return false;
    const u32 owner = peek_word(owners() + place);
    if (owner != unowned) return owner == key;
    const u32 rival = compare_and_swap_word<in_block>(owners() + place, unowned, key);
    return rival == unowned || rival == key;
  }

  /// By the whole block; ends with its barrier.
  CUSMITH_DEVICE void clear() const {
    for (u32 i = block::rank(); i < copies_ * stride_; i += block::size()) {
      Slots::clear(slots_[i]);
      if (caching_) owners()[i] = unowned;
    }
    block::sync();
  }

  /// By the whole block, between its barriers: calls `send(index, slot)` for each element that was
  /// updated, and leaves the table clear.
  template <class Send>
  CUSMITH_DEVICE void drain(Send send) const {
    block::sync();
    for (u32 left = copies_; left > 1;) {
      const u32 folded = left / 2;
      left -= folded;
      for (u32 i = block::rank(); i < folded * stride_; i += block::size()) {
        slot& other = slots_[left * stride_ + i];
        if (!Slots::absorb(slots_[i], other)) send(i % stride_, other);
        Slots::clear(other);
      }
      block::sync();
    }
    CUSMITH_NO_UNROLL
    for (u32 i = block::rank(); i < count_; i += block::size()) {
      if (!Slots::is_clear(slots_[i])) send(caching_ ? owners()[i] : i, slots_[i]);
      Slots::clear(slots_[i]);
      if (caching_) owners()[i] = unowned;
    }
    block::sync();
  }

 private:
  using in_block = access<true, relaxed_t, block_t>;
  static constexpr size_t alignment = alignof(slot);
  static constexpr u32 unowned = ~0U;

  /// In a cache, the index that each slot holds.
  CUSMITH_DEVICE u32* owners() const { return reinterpret_cast<u32*>(slots_ + count_); }

  slot* slots_;
  /// The copy that this thread updates.
  slot* mine_;
  /// The slots of one copy, and those from its start to the next one's.
  u32 count_;
  u32 stride_;
  u32 copies_;
  bool caching_;
};

}  // namespace cusmith::detail

#endif  // __CUDACC__
