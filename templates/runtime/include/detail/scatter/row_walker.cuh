// Merges the updates of each row in registers, once they are grouped by row.
#pragma once

#include "../reducer/row_pieces.cuh"
#include "ordering.cuh"
#include "partials.cuh"

namespace cusmith::detail::scattering {

/// The most elements of a row that one thread looks after.
template <class Word>
inline constexpr u32 piece_length = smaller(16 / sizeof(Word), 8);

struct rows_layout {
  /// The updates that a block takes, and a power of two of bins to group them in.
  u32 chunk;
  u32 bins;
  /// The threads that walk through the same updates, each with a piece of the row.
  u32 crew;
  /// A piece has up to `length` elements, `step` apart: they are adjacent, or those of adjacent
  /// threads are.
  u32 length;
  u32 step;
  u64 table_pitch;
};

/// Sends the first `count` elements of a piece, in the widest way that their address and their
/// values allow. It has many callers, and much code.
template <class P, class Partial, u32 Length>
__device__ __noinline__ void send_piece(typename P::element* elements, u32 count, u32 step,
                                        piece<Partial, Length> totals) {
  if constexpr (Length > 1 && P::rule::neutral && P::rule::has_words && !P::disturbs_neighbours) {
    if (count == Length && step == 1) {
      typename P::element lowered[Length];
      CUSMITH_UNROLL
      for (u32 k = 0; k < Length; ++k) lowered[k] = P::lower(totals.elements[k]);
      return send_in_pieces(range<typename P::rule, on_device>{elements, count}, 0,
                            packed_row<typename P::element, Length>(lowered));
    }
  }
  CUSMITH_NO_UNROLL
  for (u32 k = 0; k < count; ++k) {
    P::send(elements, (count - 1) * step + 1, k * step, totals.elements[0]);
    advance(totals.elements);
  }
}

/// One thread's piece of every row, in the input and in the table.
template <class P, class Pass, u32 Length>
class row_walker {
  using T = typename P::element;
  using operand = typename P::operand;
  static constexpr u32 length = Length;
  static constexpr u32 in_flight = Length > 1 ? row_loads_in_flight : 2 * row_loads_in_flight;
  using operands = piece<operand, length>;

 public:
  using totals = piece<typename P::partial, length>;

  /// What adjacent updates of one row come to.
  struct run {
    totals total;
    u32 row;
  };

  CUSMITH_DEVICE row_walker(T* table, const rows_layout& layout, const Pass& in, u32 column)
      : in_(in),
        table_(table + column),
        table_pitch_(layout.table_pitch),
        step_(layout.step),
        first_value_(in.first_value + column),
        count_(smaller(layout.length, divide_up(in.width - column, layout.step))),
        to_vectors_(count_ == length && step_ == 1 && table_pitch_ % 4 == 0 &&
                    has_alignment(table_, 16)) {
    if constexpr (is_pointer<decltype(in.values)>) {
      by_vectors_ = count_ == length && step_ == 1 && in.pitch % length == 0 &&
                    has_alignment(in.values + first_value_, sizeof(operands));
    }
  }

  /// Sends each run of `updates` but the last, which it gives.
  CUSMITH_DEVICE run walk(const row_update* updates, u32 count) const {
    run current{nothing(), updates[0].row};
    for (u32 done = 0; done < count; done += in_flight) {
      u32 rows[in_flight];
      chunk<sizeof(operands)> loaded[in_flight];
      load(updates + done, count - done, rows, loaded);
      CUSMITH_UNROLL
      for (u32 j = 0; j < in_flight; ++j) {
        if (done + j >= count) break;
        if (rows[j] != current.row) {
          send(current);
          current = {nothing(), rows[j]};
        }
        const auto next = same_bits<operands>(loaded[j]);
        CUSMITH_UNROLL
        for (u32 k = 0; k < length; ++k) {
          current.total.elements[k] =
              P::merge(current.total.elements[k], P::lift(next.elements[k]));
        }
      }
    }
    return current;
  }

  CUSMITH_DEVICE void send(const run& merged) const {
    T* const elements = table_ + merged.row * table_pitch_;
    if constexpr (P::rule::has_vectors && sizeof(T) == 4 && Length % 4 == 0) {
      bool exact = to_vectors_;
      CUSMITH_UNROLL
      for (const u32 total : merged.total.elements)
        exact &= !P::rule::vectors_flush || f32::survives_flushing(total);
      if (exact) {
        const auto vectors = same_bits<piece<chunk<16>, length / 4>>(merged.total);
        CUSMITH_UNROLL
        for (u32 k = 0; k < length / 4; ++k)
          P::rule::update_vector(elements + 4 * k, vectors.elements[k], on_device{});
        return;
      }
    }
    if constexpr (Length == 1 && P::rule::direct) {
      P::send(elements, 1, 0, merged.total.elements[0]);
    } else {
      send_piece<typename P::base>(elements, count_, step_, merged.total);
    }
  }

 private:
  CUSMITH_DEVICE static totals nothing() {
    totals made;
    CUSMITH_UNROLL
    for (auto& element : made.elements) element = P::vacant();
    return made;
  }

  /// Past `count` updates, it reads the last again.
  template <int N>
  CUSMITH_DEVICE void load(const row_update* updates, u32 count, u32 (&rows)[N],
                           chunk<sizeof(operands)> (&loaded)[N]) const {
    u64 starts[N];
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      const row_update update = updates[smaller(j, count - 1)];
      rows[j] = update.row;
      starts[j] = first_value_ + update.number * in_.pitch;
    }
    if constexpr (is_pointer<decltype(in_.values)> && sizeof(operands) >= 8) {
      if (by_vectors_) {
        CUSMITH_UNROLL
        for (u32 j = 0; j < N; ++j) {
          load_once<sizeof(operands) / 4>(loaded[j].parts,
                                          reinterpret_cast<const u32*>(in_.values + starts[j]));
        }
        return;
      }
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      operands read;
      CUSMITH_UNROLL
      for (u32 k = 0; k < length; ++k)
        read.elements[k] = k == 0 || k < count_ ? in_.values[starts[j] + k * step_] : 0;
      loaded[j] = same_bits<chunk<sizeof(operands)>>(read);
    }
  }

  const Pass& in_;
  T* table_;
  u64 table_pitch_;
  u32 step_;
  u64 first_value_;
  u32 count_;
  bool to_vectors_;
  bool by_vectors_ = false;
};

}  // namespace cusmith::detail::scattering
