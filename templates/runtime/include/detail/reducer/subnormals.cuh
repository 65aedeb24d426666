// Keeps the subnormals that global memory's f32 add flushes to zero.
//
// An operand of 2^-100 or more can't tell the difference, and is one instruction. A smaller one
// asks the instruction for the old value, works out from it what was flushed, and adds that back by
// exchanges. No step is a compare-and-swap, so the work stays linear on a busy cell.
#pragma once

#include "../warp/merge_lanes.cuh"
#include "algorithms.cuh"

namespace cusmith::detail {

/// `number` if the hardware takes it for a zero, and otherwise zero.
CUSMITH_FUNCTION u32 subnormal_part(u32 number) {
  constexpr u32 least_normal = 1U << 23;
  return f32::magnitude(number) < least_normal ? number : 0;
}

/// What the hardware dropped when it added `operand` to `old`. This sum is exact, as it has at most
/// two subnormals.
CUSMITH_FUNCTION u32 flushed_part(u32 old, u32 operand) {
  const u32 of_old = subnormal_part(old);
  const u32 of_operand = subnormal_part(operand);
  const u32 of_sum = subnormal_part(f32::add(old - of_old, operand - of_operand));
  return f32::add(f32::add(of_old, of_operand), of_sum);
}

#if CUSMITH_HAS_WARPS

/// Adds any operand. It is rare, so it stays out of the caller's code.
template <class Add, class Access>
CUSMITH_OUT_OF_LINE void add_tiny(u32* cell, u32 operand) {
  while (f32::magnitude(operand) != 0) {
    if (both(in_global(cell), subnormal_part(operand) == 0)) {
      operand = flushed_part(native<Add>(cell, operand, with_result<Access>{}), operand);
      continue;
    }
    // Lanes that share a cell would displace each other's values, so they merge first.
    const lane_set lanes = active_lanes();
    u32 merged[] = {operand};
    if (!merge_team<f32::add>(lanes, find_team(lanes, cell), merged)) return;
    operand = take_and_put_once<f32::add>(cell, merged[0], f32::sign, Access{});
  }
}

template <class Add, class Vector, class Access>
CUSMITH_OUT_OF_LINE void add_tiny_vector(u32* cells, chunk<16> operands) {
  const chunk<16> old = Vector::template atom<with_result<Access>>(cells, operands);
  u32 flushed[4];
  CUSMITH_UNROLL
  for (int k = 0; k < 4; ++k) flushed[k] = flushed_part(old.parts[k], operands.parts[k]);
  CUSMITH_NO_UNROLL
  for (; f32::magnitude(flushed[0] | flushed[1] | flushed[2] | flushed[3]) != 0; ++cells) {
    add_tiny<Add, Access>(cells, flushed[0]);
    advance(flushed);
    flushed[3] = 0;
  }
}

#endif

/// A zero is skipped, since even that would flush a subnormal cell.
template <class Add, class Access>
CUSMITH_FUNCTION void skipping_zeros(u32* cell, u32 operand, Access how) {
  if (f32::survives_flushing(operand)) {
    native<Add>(cell, operand, how);
  } else if (f32::magnitude(operand) != 0) {
#if CUSMITH_HAS_WARPS
    add_tiny<Add, Access>(cell, operand);
#else
    native<Add>(cell, operand, how);
#endif
  }
}

template <size_t Bytes>
CUSMITH_FUNCTION bool all_survive_flushing(chunk<Bytes> operands) {
  bool all = true;
  CUSMITH_UNROLL
  for (const u32 part : operands.parts) all &= f32::survives_flushing(part);
  return all;
}

#if CUSMITH_HAS_WARPS

/// The same for 8 or 16 aligned bytes of global memory, by the instruction `Vector`.
template <class Add, class Vector, size_t Bytes, class Access>
CUSMITH_FUNCTION void vector_skipping_zeros(void* address, chunk<Bytes> operands, Access how) {
  if (all_survive_flushing(operands)) return Vector::template red<Access>(address, operands);
  auto* const cells = static_cast<u32*>(address);
  const u32* const parts = operands.parts;
  if constexpr (Bytes == 8) {
    skipping_zeros<Add>(cells, parts[0], how);
    skipping_zeros<Add>(cells + 1, parts[1], how);
  } else if (f32::magnitude(parts[0] | parts[1] | parts[2] | parts[3]) != 0) {
    add_tiny_vector<Add, Vector, Access>(cells, operands);
  }
}

#endif

}  // namespace cusmith::detail
