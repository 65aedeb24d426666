// The updates of one pass, and how kernels read them. The host cuts a call into passes, so that
// kernels can count in 32 bits.
#pragma once

#include "../sizes.cuh"
#include "indices.cuh"
#include "sources.cuh"

namespace cusmith::detail::scattering {

/// Consecutive rows of the table, and the indices of consecutive updates.
template <class Index>
struct pass_indices {
  Index array;
  u64 first_update;
  u32 count;
  /// The window: the rows that this pass updates. Other updates are ignored.
  u32 rows;
  u64 first_row;
  u64 cells;
  bool skip;
};

/// The elements of a pass's updates are numbered from 0. Each has a key: the number of the
/// window's element that it is for.
template <class Index, class Source>
struct pass {
  using source_type = Source;

  CUSMITH_FUNCTION u32 elements() const { return index.count * width; }
  CUSMITH_FUNCTION u32 keys() const { return index.rows * width; }

  pass_indices<Index> index;
  Source source;
  u32 width;
  divider by_width;
};

template <class Index>
CUSMITH_DEVICE integer_of<Index> load_index(const pass_indices<Index>& in, u32 update) {
  return in.array[static_cast<ptrdiff_t>(in.first_update + update)];
}

/// The whole warp checks its indices, and turns them into rows of the window, or `no_key`.
template <class Index, class Integer, int N>
CUSMITH_DEVICE void to_window(const pass_indices<Index>& in, const Integer (&loaded)[N],
                              u32 (&rows)[N]) {
  // Mostly the window is the table and all indices are in it, which their largest shows.
  u32 largest = 0;
  u32 high_bits = 0;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    rows[j] = static_cast<u32>(+loaded[j]);
    largest = larger(largest, rows[j]);
    if constexpr (sizeof(Integer) > 4) high_bits |= static_cast<u32>(as_row(loaded[j]) >> 32);
  }
  if (!any(whole_warp, either(largest >= in.rows, high_bits != 0)) && in.first_row == 0) return;

  Integer suspect = loaded[0];
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const u64 row = as_row(loaded[j]);
    suspect = row < in.cells ? suspect : loaded[j];
    rows[j] = row - in.first_row < in.rows ? static_cast<u32>(row - in.first_row) : no_key;
  }
  ensure_cell(in.array, suspect, in.cells, in.skip);
}

/// The whole warp reads the rows of the updates `first`, `first + step` and so on, below `end`.
template <int N, class Index>
CUSMITH_DEVICE void read_rows(const pass_indices<Index>& in, u32 first, u32 step, u32 end,
                              u32 (&rows)[N]) {
  integer_of<Index> loaded[N];
  CUSMITH_UNROLL
  for (u32 j = 0; j < N; ++j) loaded[j] = load_index(in, smaller(first + j * step, end - 1));
  to_window(in, loaded, rows);
  CUSMITH_UNROLL
  for (u32 j = 0; j < N; ++j) rows[j] = first + j * step < end ? rows[j] : no_key;
}

/// Reads rows of two elements, all of which exist. Each run has one column, so that adjacent
/// updates of an element are adjacent in the batch.
template <int Run, class Index, class Source, int N>
CUSMITH_DEVICE void read_pairs(const pass<Index, Source>& in, u32 start,
                               batch<typename Source::raw, N>& read) {
  integer_of<Index> indices[N / 2];
  typename Source::raw values[N];
  u32 rows[N / 2];
  load_runs<Run>(in.index.array, in.index.first_update, start / 2, indices);
  load_runs<2 * Run>(in.source.data, 0, start, values);
  to_window(in.index, indices, rows);
  CUSMITH_UNROLL
  for (u32 j = 0; j < N; ++j) {
    const u32 update = j / (2 * Run) * Run + j % Run;
    const u32 column = j / Run % 2;
    read.keys[j] = rows[update] != no_key ? 2 * rows[update] + column : no_key;
    read.values[j] = values[2 * update + column];
  }
}

/// The whole warp reads the `32 * N` elements from `start`, as far as there are any; lanes take
/// `Run` at a time in turn. `start` is a multiple of `32 * N`, and an array's rows lie end to end.
template <int Run, class Index, class Source, int N>
CUSMITH_DEVICE void read_raw(const pass<Index, Source>& in, u32 start,
                             batch<typename Source::raw, N>& read) {
  const u32 last = in.elements() - 1;
  const bool whole = start + 32 * N - 1 <= last;
  const bool simple = whole && in.width == 1;
  if constexpr (Source::is_array && Run > 1 && N % (2 * Run) == 0) {
    if (whole && in.width == 2) return read_pairs<Run>(in, start, read);
  }
  const auto element = [=](int j) { return smaller(start + position_in_warp<Run>(j), last); };

  integer_of<Index> indices[N];
  if (simple) {
    load_runs<Run>(in.index.array, in.index.first_update, start, indices);
  } else {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) indices[j] = load_index(in.index, in.by_width(element(j)));
  }
  if constexpr (!Source::is_array) {
    const auto load = [&](int j, u32 update, u32 column) {
      read.values[j] = in.source.template load<1>(update, column).elements[0];
    };
    // A record's rows are mostly of one, and its kernels are bound by their instructions.
    if (is_record<typename Source::raw> && simple) {
      CUSMITH_UNROLL
      for (int j = 0; j < N; ++j) load(j, start + position_in_warp<Run>(j), 0);
    } else {
      CUSMITH_UNROLL
      for (int j = 0; j < N; ++j) {
        const u32 update = in.by_width(element(j));
        load(j, update, element(j) - update * in.width);
      }
    }
  } else if (whole) {
    load_runs<Run>(in.source.data, 0, start, read.values);
  } else {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) read.values[j] = in.source.data[element(j)];
  }

  to_window(in.index, indices, read.keys);
  if (simple) return;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const u32 mine = start + position_in_warp<Run>(j);
    const u32 key = (read.keys[j] - in.by_width(mine)) * in.width + mine;
    read.keys[j] = both(read.keys[j] != no_key, mine <= last) ? key : no_key;
  }
}

/// The same, as the partial results of the accumulator `A`. A record is wide enough by itself.
template <class A, int N, int Run = is_record<typename A::partial> ? 1 : run_length, class Index,
          class Source>
CUSMITH_DEVICE batch<typename A::partial, N> read_batch(const pass<Index, Source>& in, u32 start) {
  // So many indices of 64 bits would overflow the registers, so they are read in two halves.
  constexpr int at_once =
      sizeof(integer_of<Index>) > 4 && N * sizeof(typename A::partial) > 32 && N > Run ? N / 2 : N;
  batch<typename A::partial, N> made;
  CUSMITH_UNROLL
  for (u32 first = 0; first < N; first += at_once) {
    batch<typename Source::raw, at_once> read;
    read_raw<Run>(in, start + 32 * first, read);
    CUSMITH_UNROLL
    for (u32 j = 0; j < at_once; ++j) {
      made.keys[first + j] = read.keys[j];
      made.values[first + j] = A::lift(Source::term(read.values[j]));
    }
  }
  return made;
}

/// Starts to fetch a batch that the warp will read later, so that memory stays busy meanwhile.
template <int N, class Index, class Source>
CUSMITH_DEVICE void prefetch_batch(const pass<Index, Source>& in, u32 start) {
  if (start + 32 * N > in.elements()) return;
  if constexpr (Source::is_array) prefetch_runs<N>(in.source.data + start);
  if constexpr (is_pointer<Index>) {
    if (in.width == 1) prefetch_runs<N>(in.index.array + in.index.first_update + start);
  }
}

}  // namespace cusmith::detail::scattering
