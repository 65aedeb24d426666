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

/// Whether these operands take the vector instruction's quickest form.
template <class Reduction, size_t Bytes>
CUSMITH_FUNCTION bool suits_vector([[maybe_unused]] chunk<Bytes> operands) {
  if constexpr (Reduction::vectors_flush) {
    return all_survive_flushing(operands);
  } else {
    return true;
  }
}

/// Whether one of these operands would make a direct update loop.
template <class Reduction, class Bits, int N>
CUSMITH_FUNCTION bool has_tiny([[maybe_unused]] const Bits (&values)[N]) {
  if constexpr (Reduction::vectors_flush) {
    // Doubling drops the sign, and the subtraction turns a zero into the largest number.
    u32 least = ~0U;
    CUSMITH_UNROLL
    for (const u32 value : values) least = smaller(least, 2 * value - 2);
    return least < 2 * f32::least_surviving - 2;
  } else {
    return false;
  }
}

/// A direct update of an operand that isn't tiny. The test lets the compiler drop the loop for
/// those.
template <class Reduction, class Access, class Bits>
CUSMITH_FUNCTION void send_plain(Bits* cell, Bits operand) {
  if constexpr (Reduction::vectors_flush) {
    if (!f32::survives_flushing(operand)) return;
  }
  Reduction::update(cell, operand, Access{});
}

/// For a direct reduction: one update for each element.
template <class Reduction, class Access, class Bits, int N>
CUSMITH_FUNCTION void send_elements(Bits* row, Bits (&values)[N]) {
  if (!has_tiny<Reduction>(values)) {
    CUSMITH_UNROLL
    for (int k = 0; k < N; ++k) send_plain<Reduction, Access>(row + k, values[k]);
    return;
  }
  CUSMITH_NO_UNROLL
  for (int done = 0; done < N; ++done) {
    Reduction::update(row + done, values[0], Access{});
    advance(values);
  }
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
      if (!in_global(row)) return false;
      reduction::update_vector(row + sent, rest.template front<Bytes>(), typename Range::how{});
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
    constexpr size_t front = N * sizeof(Bits) == 16 ? 16 : 8;
    if (send_front<Range, front>(row, sent, rest)) {
      if constexpr (N * sizeof(Bits) > front) target.update_alone(index + N - 1, rest.units[0]);
      return;
    }
    send_elements<typename Range::reduction, typename Range::how>(row, rest.units);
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
