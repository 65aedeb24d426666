// How a block reads the terms of a job. A term's key numbers its element in the job's bucket and
// band, from a given first one; a term of any other bucket has a key beyond all of those.
#pragma once

#include "../condense.cuh"
#include "jobs.cuh"

namespace cusmith::detail::scattering::exact {

/// The update that this thread samples. They are spread over the job.
CUSMITH_DEVICE u32 sampled_update(job mine) {
  return mine.first + static_cast<u32>(u64{mine.end - mine.first} * threadIdx.x / most_threads);
}

/// For rows of one element.
template <class Bits, class Pass>
struct element_reader {
  static constexpr bool keys_may_repeat = true;

  CUSMITH_DEVICE Bits sample(job mine, u32) const {
    return in.values[in.first_value + sampled_update(mine)];
  }

  /// The whole block calls `add(batch)`, warp by warp.
  template <class Add>
  CUSMITH_DEVICE void read(job mine, u32, u32 first_key, Add add) const {
    constexpr u32 held = held_terms<Bits>;
    const u32 skipped = mine.bucket * shape.rows + first_key;
    Pass plain = in;
    plain.width = 1;
    for (u32 start = mine.first + 32 * held * this_warp(); start < mine.end;
         start += most_threads * held) {
      auto terms = read_batch<Bits, held, run_length>(plain, start);
      if (start + most_threads * held < mine.end)
        prefetch_batch<held>(plain, start + most_threads * held);
      CUSMITH_UNROLL
      for (u32& key : terms.keys) key -= skipped;
      add(terms);
    }
  }

  Pass in;
  bucket_shape shape;
};

/// A crew of threads takes a row, each thread a few of the band's columns.
template <class Bits, class Pass>
struct row_reader {
  static constexpr bool keys_may_repeat = false;
  /// Beyond any table, and so is its sum with any key, or with itself.
  static constexpr u32 far_key = 1 << 30;

  CUSMITH_DEVICE Bits sample(job mine, u32 band) const {
    const u32 column = smaller(band * shape.band + threadIdx.x % shape.band, shape.width - 1);
    return in.values[first_of(sampled_update(mine)) + column];
  }

  template <class Add>
  CUSMITH_DEVICE void read(job mine, u32 band, u32 first_key, Add add) const {
    constexpr u32 each = columns_per_thread;
    constexpr u32 held_rows = held_terms<Bits> / each;
    const u32 first_column = band * shape.band;
    const u32 columns = smaller(shape.band, shape.width - first_column);
    const u32 crew = divide_up(columns, each);
    const u32 crews = most_threads / crew;
    const u32 member = threadIdx.x % crew;
    const u32 rank = threadIdx.x / crew;
    // Adjacent crews start at different columns, which keeps them in different banks.
    u32 own[each];
    CUSMITH_UNROLL
    for (u32 k = 0; k < each; ++k) {
      const u32 column = (k + rank) % each * crew + member;
      own[k] = rank < crews && column < columns ? column : far_key;
    }

    for (u32 start = mine.first; start < mine.end; start += held_rows * crews) {
      batch<Bits, held_rows * each> terms;
      bool in_range = true;
      CUSMITH_UNROLL
      for (u32 r = 0; r < held_rows; ++r) {
        const u32 wanted = start + r * crews + rank;
        const u32 i = smaller(wanted, mine.end - 1);
        const u64 row = load_row(in.index, i);
        const auto values = values_from(in.values, first_of(i) + first_column);
        CUSMITH_UNROLL
        for (u32 k = 0; k < each; ++k)
          terms.values[r * each + k] = own[k] != far_key ? values(own[k]) : 0;
        if constexpr (is_pointer<decltype(in.values)>) {
          const u32 later = smaller(wanted + 2 * held_rows * crews, mine.end - 1);
          prefetch(in.values + (first_of(later) + (first_column + member * each)));
        }
        const u32 in_bucket = in_window(in.index, row) - mine.bucket * shape.rows;
        const u32 row_key =
            wanted == i && in_bucket < shape.rows ? in_bucket * shape.band - first_key : far_key;
        CUSMITH_UNROLL
        for (u32 k = 0; k < each; ++k) terms.keys[r * each + k] = row_key + own[k];
        in_range &= row < in.index.cells;
      }
      check_range(in.index, in_range);
      add(terms);
    }
  }

  /// Where an update's row starts among the values.
  CUSMITH_DEVICE u64 first_of(u32 i) const {
    return in.first_value + (numbers != nullptr ? numbers[i] : i) * in.pitch;
  }

  Pass in;
  bucket_shape shape;
  /// Null, or each update's number in the input.
  const u32* numbers;
};

}  // namespace cusmith::detail::scattering::exact
