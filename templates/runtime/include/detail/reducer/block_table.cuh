// Lays out a block_reducer's shared memory: as copies of the whole range where one fits, and
// otherwise as a cache of some of its elements.
#pragma once

#include "../block/key_cache.cuh"
#include "../platform/whole_group.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

/// A cache has copies of its slots only while it keeps at least about this many.
inline constexpr u32 slots_before_copies = 2048;

/// `Slots` gives the type `slot`, the most `copies` and `cached_copies` that help, `clear(slot)`,
/// `is_clear(slot)`, and `absorb(slot, other)`, which merges two that no thread is updating, or is
/// false if they don't fit one.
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
    if (caching_) {
      copies_ = larger(smaller(room / slots_before_copies, Slots::cached_copies), 1);
      stride_ = count_ = usable / static_cast<u32>(copies_ * sizeof(slot) + sizeof(u32));
    } else {
      count_ = static_cast<u32>(count);
      // An odd number of 8-byte units spreads one element's copies over the banks.
      stride_ = sizeof(slot) == 4 ? ((count_ + 1) / 2 | 1) * 2 : count_ | 1;
      copies_ = larger(smaller(smaller(room / stride_, Slots::copies), block::size()), 1);
      // An odd number doesn't fall into step with kernels that give every second or fourth lane the
      // same part of the range.
      if (copies_ > 2 && copies_ < block::size()) copies_ = (copies_ - 1) | 1;
      if (copies_ == 1) stride_ = count_;
    }
    mine_ = slots_ + block::rank() % copies_ * stride_;
  }

  CUSMITH_DEVICE bool caching() const { return caching_; }

  /// This thread's slot for an element, if the table is no cache.
  CUSMITH_DEVICE slot* copy_of(size_t index) const { return mine_ + static_cast<u32>(index); }

  /// Points `found` at this thread's slot in the cache; false if another element has that slot.
  CUSMITH_DEVICE bool find(size_t index, slot*& found) const {
    const auto key = static_cast<u32>(index);
    found = mine_ + cache().slot_of(key);
    if (index >= key_cache::unowned || count_ == 0) return false;
    return cache().take(key);
  }

  /// By the whole block; ends with its barrier.
  CUSMITH_DEVICE void clear() const {
    for (u32 i = block::rank(); i < copies_ * stride_; i += block::size()) {
      Slots::clear(slots_[i]);
      if (caching_ && i < count_) cache().owners[i] = key_cache::unowned;
    }
    sync_whole_block();
  }

  /// By the whole block, between its barriers: calls `send(index, slot)` for each element that was
  /// updated, and leaves the table clear.
  template <class Send>
  CUSMITH_DEVICE void drain(Send send) const {
    sync_whole_block();
    for (u32 left = copies_; left > 1;) {
      const u32 folded = left / 2;
      left -= folded;
      for (u32 i = block::rank(); i < folded * stride_; i += block::size()) {
        slot& other = slots_[left * stride_ + i];
        if (!Slots::absorb(slots_[i], other)) send(element_in(i % stride_), other);
        Slots::clear(other);
      }
      block::sync();
    }
    CUSMITH_NO_UNROLL
    for (u32 i = block::rank(); i < count_; i += block::size()) {
      if (!Slots::is_clear(slots_[i])) send(element_in(i), slots_[i]);
      Slots::clear(slots_[i]);
      if (caching_) cache().owners[i] = key_cache::unowned;
    }
    block::sync();
  }

 private:
  static constexpr size_t alignment = alignof(slot);

  CUSMITH_DEVICE key_cache cache() const {
    return {reinterpret_cast<u32*>(slots_ + copies_ * count_), count_};
  }

  CUSMITH_DEVICE u32 element_in(u32 place) const {
    return caching_ ? cache().owners[place] : place;
  }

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
