// The method for wide rows. A block groups a chunk of the updates by row. Then crews of threads
// walk through the groups, merge each in registers, and update the table once for it.
#pragma once

#include "../reducer/row_pieces.cuh"
#include "ordering.cuh"
#include "partials.cuh"

namespace cusmith::detail::scattering {

/// The adjacent elements of a row that one thread looks after.
template <class Word>
inline constexpr u32 piece_length = smaller(16 / sizeof(Word), 8);

struct rows_layout {
  /// The updates that a block takes, and a power of two of bins to group them in.
  u32 chunk;
  u32 bins;
  /// The threads that walk through the same updates, each with a piece of the row.
  u32 crew;
  u64 table_pitch;
};

/// The whole block leaves its chunk in `grouped`, and gives how many updates that has. Equal rows
/// are adjacent, unless another row falls into their bin.
template <class Index>
CUSMITH_DEVICE u32 group_by_row(const pass_indices<Index>& in, const ordering& order,
                                rows_layout layout, row_update* grouped, u32* starts) {
  const u32 count = order.updates != nullptr ? *order.count() : in.count;
  const u32 first = blockIdx.x * layout.chunk;
  if (first >= count) return 0;
  const u32 end = smaller(first + layout.chunk, count);
  u32 rows[rows_per_thread];
  u32 numbers[rows_per_thread];
  if (order.updates == nullptr) read_rows(in, first + threadIdx.x, row_threads, end, rows);
  CUSMITH_UNROLL
  for (u32 j = 0; j < rows_per_thread; ++j) {
    numbers[j] = first + threadIdx.x + j * row_threads;
    if (order.updates == nullptr) continue;
    const row_update update = numbers[j] < end ? order.updates[numbers[j]] : row_update{nowhere, 0};
    rows[j] = update.row;
    numbers[j] = update.number;
  }
  fill_shared(starts, layout.bins, 0);
  block::sync();

  // Nearby rows get different bins, and so do most rows that are a power of two apart.
  const auto bin_of = [=](u32 row) {
    return row == nowhere ? nowhere : (row + ((row >> 12) * 0x9E3779B1U >> 20)) & (layout.bins - 1);
  };
  u32 ranks[rows_per_thread];
  CUSMITH_UNROLL
  for (u32 j = 0; j < rows_per_thread; ++j) ranks[j] = take_number(starts, bin_of(rows[j]));
  block::sync();
  const u32 kept = scan_in_place(starts, layout.bins);
  CUSMITH_UNROLL
  for (u32 j = 0; j < rows_per_thread; ++j) {
    if (rows[j] != nowhere) grouped[starts[bin_of(rows[j])] + ranks[j]] = {rows[j], numbers[j]};
  }
  block::sync();
  return kept;
}

template <class Word, u32 Length>
struct alignas(smaller(sizeof(Word) * Length, 16)) piece {
  Word elements[Length];
};

/// Sends the first `count` elements of a piece, in the widest way that their address and their
/// values allow. It has many callers, and much code.
template <class P, class Partial, u32 Length>
__device__ __noinline__ void send_piece(typename P::element* elements, u32 count,
                                        piece<Partial, Length> totals) {
  if constexpr (Length > 1 && P::rule::neutral && P::rule::has_words && !P::disturbs_neighbours) {
    if (count == Length) {
      typename P::element lowered[Length];
      CUSMITH_UNROLL
      for (u32 k = 0; k < Length; ++k) lowered[k] = P::lower(totals.elements[k]);
      return send_in_pieces(range<typename P::rule, on_device>{elements, count}, 0,
                            packed_row<typename P::element, Length>(lowered));
    }
  }
  CUSMITH_NO_UNROLL
  for (u32 k = 0; k < count; ++k) {
    P::send(elements, count, k, totals.elements[0]);
    advance(totals.elements);
  }
}

/// One thread's piece of every row, in the input and in the table.
template <class P, class Pass>
class row_walker {
  using T = typename P::element;
  using operand = typename P::operand;
  static constexpr u32 length = piece_length<operand>;
  using operands = piece<operand, length>;

 public:
  using totals = piece<typename P::partial, length>;

  /// What adjacent updates of one row come to.
  struct run {
    totals total;
    u32 row;
  };

  CUSMITH_DEVICE row_walker(T* table, u64 table_pitch, const Pass& in, u32 column)
      : in_(in),
        table_(table + column),
        table_pitch_(table_pitch),
        first_value_(in.first_value + column),
        count_(smaller(length, in.width - column)),
        to_vectors_(count_ == length && table_pitch % 4 == 0 && has_alignment(table_, 16)) {
    if constexpr (is_pointer<decltype(in.values)>) {
      by_vectors_ = count_ == length && in.pitch % length == 0 &&
                    has_alignment(in.values + first_value_, sizeof(operands));
    }
  }

  /// Sends each run of `updates` but the last, which it gives.
  CUSMITH_DEVICE run walk(const row_update* updates, u32 count) const {
    run current{nothing(), updates[0].row};
    for (u32 done = 0; done < count; done += row_loads_in_flight) {
      u32 rows[row_loads_in_flight];
      chunk<sizeof(operands)> loaded[row_loads_in_flight];
      load(updates + done, count - done, rows, loaded);
      CUSMITH_UNROLL
      for (u32 j = 0; j < row_loads_in_flight; ++j) {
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
    if constexpr (P::rule::has_vectors && sizeof(T) == 4) {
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
    send_piece<typename P::base>(elements, count_, merged.total);
  }

 private:
  CUSMITH_DEVICE static totals nothing() {
    totals made;
    CUSMITH_UNROLL
    for (auto& element : made.elements) element = P::vacant();
    return made;
  }

  /// Past `count` updates or the row's end, it reads the last again.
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
    if constexpr (is_pointer<decltype(in_.values)>) {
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
        read.elements[k] = in_.values[starts[j] + smaller(k, count_ - 1)];
      loaded[j] = same_bits<chunk<sizeof(operands)>>(read);
    }
  }

  const Pass& in_;
  T* table_;
  u64 table_pitch_;
  u64 first_value_;
  u32 count_;
  bool to_vectors_;
  bool by_vectors_ = false;
};

template <class P, class Pass>
__global__ __launch_bounds__(row_threads, 4) void rows_kernel(typename P::element* table, Pass in,
                                                              ordering order, rows_layout layout) {
  using walker = row_walker<P, Pass>;
  auto* const grouped = static_cast<row_update*>(pinned_dynamic_memory());
  void* const room = grouped + layout.chunk;
  const u32 count = group_by_row(in.index, order, layout, grouped, static_cast<u32*>(room));
  if (count == 0) return;

  const u32 crews = row_threads / layout.crew;
  const u32 share = divide_up(count, crews);
  const u32 first = threadIdx.x / layout.crew * share;
  const u32 column =
      (blockIdx.y * layout.crew + threadIdx.x % layout.crew) * piece_length<typename P::operand>;
  const bool works = first < count && column < in.width;
  const walker mine(table, layout.table_pitch, in, column);
  auto* const last_runs = static_cast<typename walker::run*>(room);
  typename walker::run last{{}, nowhere};
  if (works) last = mine.walk(grouped + first, smaller(share, count - first));
  last_runs[threadIdx.x] = last;
  block::sync();

  // Where several crews end in one row, the first sends for all.
  if (!works || (first != 0 && last_runs[threadIdx.x - layout.crew].row == last.row)) return;
  for (u32 other = threadIdx.x + layout.crew;
       other < row_threads && last_runs[other].row == last.row; other += layout.crew) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < piece_length<typename P::operand>; ++k) {
      last.total.elements[k] = P::merge(last.total.elements[k], last_runs[other].total.elements[k]);
    }
  }
  mine.send(last);
}

/// `order` is empty, or has been placed in scratch for a pass at least as large as this one.
template <class P, class Pass>
cudaError_t run_rows(typename P::element* table, u64 table_pitch, const Pass& in,
                     const ordering& order, const context& on) {
  const u32 pieces = divide_up(in.width, piece_length<typename P::operand>);
  const u32 bands = divide_up(pieces, row_threads);
  const u32 crew = divide_up(pieces, bands);
  // Chunks are as large as can be, in a number that fills the device a whole number of times.
  const u64 at_once = divide_up(on.multiprocessors * on.tuned.row_blocks_per_multiprocessor, bands);
  const u64 chunks = round_up(divide_up(in.index.count, row_threads * rows_per_thread), at_once);
  const auto chunk = static_cast<u32>(
      round_up(larger(divide_up(u64{in.index.count}, chunks), row_threads / crew), 4));
  const rows_layout layout{chunk, static_cast<u32>(power_of_two_up_to(4 * chunk - 1)), crew,
                           table_pitch};
  const size_t bytes =
      chunk * sizeof(row_update) +
      larger(layout.bins * sizeof(u32), row_threads * sizeof(typename row_walker<P, Pass>::run));
  return on.launch(rows_kernel<P, Pass>,
                   {{divide_up(in.index.count, chunk), bands}, row_threads, bytes}, table, in,
                   order, layout);
}

}  // namespace cusmith::detail::scattering
