// Sends the different rows of a warp's lanes so that memory gets few requests.
//
// Memory takes as long over one element as over the 32-byte sector around it. So a group of lanes
// swaps elements until each holds one place of all their rows, and then every instruction covers
// whole rows. That also lets a lane leave out a zero, which no vector instruction can.
#pragma once

#include "row_pieces.cuh"

namespace cusmith::detail {

/// The least power of two that is at least `n`.
CUSMITH_FUNCTION constexpr int power_of_two_from(int n) {
  int power = 1;
  while (power < n) power *= 2;
  return power;
}

/// `Group` lanes that lie `Stride` apart swap their rows, of any length. All of them are in
/// `lanes`, and none has a tiny operand.
template <int Group, u32 Stride, class Reduction, class Access, class Bits, int N>
CUSMITH_FUNCTION void send_transposed(lane_set lanes, Bits* row, const Bits (&values)[N]) {
  constexpr int padded = round_up(N, Group);
  Bits held[padded];
  CUSMITH_UNROLL
  for (int k = 0; k < padded; ++k) held[k] = k < N ? values[k] : 0;
  CUSMITH_UNROLL
  for (int bit = 1; bit < Group; bit *= 2) {
    const bool upper = has_bit(this_lane(), bit * Stride);
    CUSMITH_UNROLL
    for (int k = 0; k < padded; ++k) {
      if ((k & bit) != 0) continue;
      const Bits got = shuffle_across(lanes, upper ? held[k] : held[k + bit], bit * Stride);
      held[k] = upper ? got : held[k];
      held[k + bit] = upper ? held[k + bit] : got;
    }
  }

  const u32 place = this_lane() / Stride % Group;
  const u64 mine = address_of(row);
  const auto row_of = [=](int member) {
    return shuffle(lanes, mine, this_lane() + (member - place) * Stride);
  };
  // An update may loop on memory, after which only a whole warp can shuffle: see `rejoin`.
  constexpr bool fills_warp = Group * Stride == 32;
  u64 rows[Group] = {};
  CUSMITH_UNROLL
  for (int member = 0; member < Group && !fills_warp; ++member) rows[member] = row_of(member);
  CUSMITH_UNROLL
  for (int member = 0; member < Group; ++member) {
    const u64 theirs = fills_warp ? row_of(member) : rows[member];
    // From this lane's own pointer, so that the compiler still knows the address space.
    auto* const cell =
        reinterpret_cast<Bits*>(reinterpret_cast<u8*>(row) + (theirs - mine)) + place;
    CUSMITH_UNROLL
    for (int k = 0; k < padded; k += Group) {
      if (k + Group <= N || k + place < N)
        send_plain<Reduction, Access>(cell + k, held[k + member]);
    }
  }
}

/// For a direct reduction, from any lanes. False if this lane must still send its row itself.
template <class Range, class Bits, int N>
CUSMITH_FUNCTION bool spread_rows(lane_set lanes, const Range& target, size_t index,
                                  const packed_row<Bits, N>& values) {
  using reduction = typename Range::reduction;
  using how = typename Range::how;
  constexpr size_t bytes = N * sizeof(Bits);
  Bits* const row = target.data + index;
  if constexpr (reduction::has_vectors && (bytes == 8 || bytes == 16)) {
    const auto operands = values.template front<bytes>();
    const bool fits = has_alignment(row, bytes) && suits_vector<reduction>(operands);
    // Behind the vote alone, a pointer known to be shared would keep the dead global instruction.
    if (!any(lanes, !(fits && in_global(row))) && in_global(row)) {
      reduction::update_vector(row, operands, how{});
      return true;
    }
  }
  if (reduction::vectors_flush && any(lanes, has_tiny<reduction>(values.units))) return false;

  constexpr int group = power_of_two_from(N);
  if (lanes == ~0U) {
    send_transposed<group, 32 / group, reduction, how>(~0U, row, values.units);
    return true;
  }
  if constexpr (N > 2) {
    // In a partial warp, each eight adjacent lanes that are all there make two groups of four.
    if ((~lanes >> (this_lane() & 24) & 0xFF) == 0) {
      const lane_set grouped = active_lanes();
      if (((grouped ^ grouped >> 1) & 0x7F7F7F7F) == 0) {
        send_transposed<4, 2, reduction, how>(grouped, row, values.units);
        return true;
      }
    }
  }
  return false;
}

}  // namespace cusmith::detail
