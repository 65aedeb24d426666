// Reads and writes a few bits, while other threads may write those beside them.
#pragma once

#include "ptx.cuh"
#include "words.cuh"

namespace cusmith::detail {

/// The bits from number `first` of `bytes` up; those past the end of its byte have any value.
CUSMITH_FUNCTION u32 read_bits(const u8* bytes, size_t first) {
#if CUSMITH_SM
  return reinterpret_cast<const chunk<4>*>(bytes)[first / 32].parts[0] >> first % 32;
#else
  return __atomic_load_n(bytes + first / 8, __ATOMIC_RELAXED) >> first % 8;
#endif
}

/// Writes the bits of `value` that `width_mask` selects there.
CUSMITH_FUNCTION void write_bits(u8* bytes, size_t first, u32 width_mask, u32 value) {
  constexpr u32 unit = CUSMITH_SM != 0 ? 32 : 8;
  const u32 mask = width_mask << first % unit;
  const u32 ones = value << first % unit & mask;
#if CUSMITH_SM
  using Access = access<false>;
  auto* const cell = reinterpret_cast<chunk<4>*>(bytes) + first / unit;
  if (!takes_atomics(cell)) {  // A local variable, which no other thread can see.
    *cell = {{(cell->parts[0] & ~mask) | ones}};
    return;
  }
  // clang-format off
  if (ones != mask) {
    CUSMITH_PTX_ANYWHERE("red.relaxed", ".and.b32 [%0], %1;", : : "l"(address), "r"(~mask | ones))
  }
  if (ones != 0) {
    CUSMITH_PTX_ANYWHERE("red.relaxed", ".or.b32 [%0], %1;", : : "l"(address), "r"(ones))
  }
  // clang-format on
#else
  __atomic_fetch_and(bytes + first / unit, static_cast<u8>(~mask | ones), __ATOMIC_RELAXED);
  __atomic_fetch_or(bytes + first / unit, static_cast<u8>(ones), __ATOMIC_RELAXED);
#endif
}

}  // namespace cusmith::detail
