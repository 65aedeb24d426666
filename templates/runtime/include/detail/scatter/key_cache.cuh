// Slots in shared memory for a few of a table's keys. Each goes to the first key that asks for it.
#pragma once

#include "../platform/memory.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {

struct key_cache {
  CUSMITH_DEVICE u32 slot_of(u32 key) const {
    return static_cast<u32>(u64{key * 0x9E3779B1U} * size >> 32);
  }

  /// The key that has the slot of `key`, or `nowhere`.
  CUSMITH_DEVICE u32 owner_for(u32 key) const { return peek_word(owners + slot_of(key)); }

  /// Asks for the slot, and gives its owner after that.
  CUSMITH_DEVICE u32 claim(u32 key) const {
    const u32 owner = compare_and_swap_word<access<true>>(owners + slot_of(key), nowhere, key);
    return owner == nowhere ? key : owner;
  }

  /// For slots that only remember the last key to come by: whether that was this one.
  CUSMITH_DEVICE bool sees_again(u32 key) const {
    return (exchange_word<access<true>>(owners + slot_of(key), key) == key) & (key != nowhere);
  }

  u32* owners;
  u32 size;
};

}  // namespace cusmith::detail::scattering
