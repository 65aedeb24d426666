// Reads and writes a few bits, while other threads may write those beside them.
#pragma once

#include "instructions/and_b32.cuh"
#include "instructions/or_b32.cuh"
#include "memory.cuh"

namespace cusmith::detail {

/// The bits from number `first` of `bytes` up; those past the end of its byte have any value.
CUSMITH_FUNCTION u32 read_bits(const u8* bytes, size_t first) {
#if CUSMITH_HAS_WARPS
  return reinterpret_cast<const chunk<4>*>(bytes)[first / 32].parts[0] >> first % 32;
#else
  return load_word<access<true> >(bytes + first / 8) >> first % 8;
#endif
}

/// Writes the bits of `value` that `width_mask` selects there. Threads within the scope may write
/// the other bits of their word meanwhile.
template <class Scope = device_t>
CUSMITH_FUNCTION void write_bits(u8* bytes, size_t first, u32 width_mask, u32 value, Scope = {}) {
  using how = access<false, relaxed_t, Scope>;
  constexpr u32 unit = CUSMITH_HAS_WARPS ? 32 : 8;
  const u32 mask = width_mask << first % unit;
  const u32 ones = value << first % unit & mask;
#if CUSMITH_HAS_WARPS
  auto* const cell = reinterpret_cast<chunk<4>*>(bytes) + first / unit;
  if (!takes_atomics(cell)) {  // A local variable, which no other thread can see.
    *cell = {{(cell->parts[0] & ~mask) | ones}};
    return;
  }
  if (ones != mask) modify_word<and_b32, how>(cell->parts, ~mask | ones);
  if (ones != 0) modify_word<or_b32, how>(cell->parts, ones);
#else
  emulate_instruction<how>(bytes + first / unit, [=](u8 old) { return u8((old & ~mask) | ones); });
#endif
}

}  // namespace cusmith::detail
