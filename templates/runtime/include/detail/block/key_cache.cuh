// Slots in shared memory for a few of a table's keys. Each goes to the first key that asks for it,
// and the busiest ones tend to ask first.
#pragma once

#include "../platform/memory/u32.cuh"
#include "../platform/memory/u64.cuh"
#include "../platform/peek.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

struct key_cache {
  static constexpr u32 unowned = ~0U;

  CUSMITH_DEVICE u32 slot_of(u32 key) const {
    return static_cast<u32>(u64{key * 0x9E3779B1U} * size >> 32);
  }

  /// The key that has the slot of `key`, or `unowned`.
  CUSMITH_DEVICE u32 owner_for(u32 key) const { return peek_word(owners + slot_of(key)); }

  /// Asks for the slot, and gives its owner after that.
  CUSMITH_DEVICE u32 claim(u32 key) const {
    const u32 owner = compare_and_swap_word<in_block>(owners + slot_of(key), unowned, key);
    return owner == unowned ? key : owner;
  }

  /// Whether `key` has its slot, which it asks for if that is free.
  CUSMITH_DEVICE bool take(u32 key) const {
    const u32 owner = owner_for(key);
    if (owner != unowned) return owner == key;
    return claim(key) == key;
  }

  /// For slots that only remember the last key to come by: whether that was this one.
  CUSMITH_DEVICE bool sees_again(u32 key) const {
    return (exchange_word<in_block>(owners + slot_of(key), key) == key) & (key != unowned);
  }

  u32* owners;
  u32 size;

 private:
  using in_block = access<true, relaxed_t, block_t>;
};

}  // namespace cusmith::detail

#endif  // __CUDACC__
