// Cuts one lane's row into the widest updates that its address allows.
#pragma once

#include "range.cuh"

namespace cusmith::detail {

/// A row's elements, packed into words of at least 32 bits. They are taken from the front and the
/// rest moves up, since a run-time index would put them in local memory.
template <class Bits, int N>
struct packed_row {
  using unit = word<larger(sizeof(Bits), 4)>;
  static constexpr int per_unit = sizeof(unit) / sizeof(Bits);
  static constexpr int count = (N + per_unit - 1) / per_unit;

  CUSMITH_FUNCTION explicit packed_row(const Bits* values) {
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) {
      if constexpr (per_unit == 1) {
        units[k] = values[k];
      } else {
        units[k / per_unit] |= unit{values[k]} << k % per_unit * sizeof(Bits) * 8;
      }
    }
  }

  template <size_t Bytes>
  CUSMITH_FUNCTION chunk<Bytes> front() const {
    chunk<Bytes> first;
    CUSMITH_UNROLL
    for (size_t i = 0; i < Bytes / 4; ++i) first.parts[i] = units[i];
    return first;
  }

  template <size_t Bytes>
  CUSMITH_FUNCTION void drop() {
    constexpr int whole = Bytes / sizeof(unit);
    CUSMITH_UNROLL
    for (int i = 0; i < count; ++i) {
      if constexpr (whole > 0) {
        units[i] = units[smaller(i + whole, count - 1)];
      } else {
        units[i] =
            static_cast<u32>((u64{units[smaller(i + 1, count - 1)]} << 32 | units[i]) >> Bytes * 8);
      }
    }
  }

  unit units[count] = {};
};

/// Whether the vector instruction gives the exact result for these operands.
template <class Reduction, size_t Bytes>
CUSMITH_FUNCTION bool suits_vector([[maybe_unused]] chunk<Bytes> operands) {
  bool exact = true;
  if constexpr (Reduction::vectors_flush) {
    CUSMITH_UNROLL
    for (const u32 part : operands.parts) exact &= f32::survives_flushing(part);
  }
  return exact;
}

/// Sends the first `Bytes` of `rest` as one update, if the address and the reduction allow it.
template <class Range, size_t Bytes, class Bits, int N>
CUSMITH_FUNCTION bool send_front(Bits* row, u32& sent, packed_row<Bits, N>& rest) {
  using reduction = typename Range::reduction;
  constexpr bool possible = Bytes == 4 ? reduction::has_words : reduction::has_vectors;
  if constexpr (possible && Bytes <= N * sizeof(Bits)) {
    if (sent + Bytes / sizeof(Bits) > N || !has_alignment(row + sent, Bytes)) return false;
    if constexpr (Bytes == 4) {
      reduction::update_word(reinterpret_cast<u32*>(row + sent), rest.units[0],
                             typename Range::how{});
    } else {
      const auto operands = rest.template front<Bytes>();
      if (!suits_vector<reduction>(operands) || !in_global(row)) return false;
      reduction::update_vector(row + sent, operands, typename Range::how{});
    }
    rest.template drop<Bytes>();
    sent += Bytes / sizeof(Bits);
    return true;
  } else {
    return false;
  }
}

template <class Range, class Bits, int N>
CUSMITH_FUNCTION void send_in_pieces(const Range& target, size_t index, packed_row<Bits, N> rest) {
  Bits* const row = target.data + index;
  u32 sent = 0;
  if constexpr (Range::reduction::direct && N * sizeof(Bits) <= 16) {
    // So short a row is quicker without the loop.
    if (send_front < Range, N * sizeof(Bits) == 16 ? 16 : 8 > (row, sent, rest) && sent == N)
      return;
    CUSMITH_UNROLL
    for (u32 k = 0; k < N; ++k) {
      if (k + sent < N) target.update_alone(index + sent + k, rest.units[k]);
    }
  } else {
    // An aligned row of 16 bytes is over before the loop.
    if (send_front<Range, 16>(row, sent, rest) && sent == N) return;
    CUSMITH_NO_UNROLL
    while (sent < N) {
      if (send_front<Range, 16>(row, sent, rest) || send_front<Range, 8>(row, sent, rest) ||
          send_front<Range, 4>(row, sent, rest)) {
        continue;
      }
      target.update_alone(index + sent, static_cast<Bits>(rest.units[0]));
      rest.template drop<sizeof(Bits)>();
      ++sent;
    }
  }
}

}  // namespace cusmith::detail
