// How kernels read a pass: its indices, which they check, and its values.
#pragma once

#include <utility>

#include "../platform/lanes.cuh"
#include "../platform/streaming.cuh"
#include "request.cuh"

namespace cusmith::detail::scattering {

inline constexpr lane_set whole_warp = ~0U;

/// A negative index becomes one beyond any table.
template <class Integer>
CUSMITH_DEVICE u64 as_row(Integer index) {
  static_assert(Integer{1} / 2 == 0, "a scatter's index is an integer");
  const auto row = static_cast<u64>(+index);
  return sizeof(Integer) <= 8 || static_cast<Integer>(row) == index ? row : ~u64{0};
}

/// The plus turns an iterator's proxy into its integer. An array's narrow integers stay narrow.
template <class Index>
struct index_traits {
  using integer = decltype(+std::declval<const Index&>()[0]);
};
template <class Integer>
struct index_traits<const Integer*> {
  using integer = Integer;
};
template <class Index>
using integer_of = typename index_traits<Index>::integer;

template <class Index>
CUSMITH_DEVICE integer_of<Index> load_index(const pass_indices<Index>& in, u32 i) {
  return in.source[static_cast<ptrdiff_t>(in.start + i)];
}

/// The table's row for the pass's update `i`, unchecked.
template <class Index>
CUSMITH_DEVICE u64 load_row(const pass_indices<Index>& in, u32 i) {
  return as_row(load_index(in, i));
}

template <class Index>
CUSMITH_DEVICE void check_range(const pass_indices<Index>& in, bool in_range) {
  CUSMITH_ENSURE(in_range | in.skip, "a scatter's index is out of range");
}

/// A row of the table as a row of the window, or `nowhere`.
template <class Index>
CUSMITH_DEVICE u32 in_window(const pass_indices<Index>& in, u64 row) {
  return row - in.first_row < in.rows ? static_cast<u32>(row - in.first_row) : nowhere;
}

/// Gives the values from `first` on, by their column.
template <class Values>
CUSMITH_DEVICE auto values_from(const Values& values, u64 first) {
  if constexpr (is_pointer<Values>) {
    return [row = values + first](u32 column) { return row[column]; };
  } else {
    return [&values, first](u32 column) { return values[first + column]; };
  }
}

/// Adjacent elements that move together.
template <class Word, u32 Length>
struct alignas(smaller(sizeof(Word) * Length, 16)) piece {
  Word elements[Length];
};

/// What a thread holds of the updates. Those with the key `nowhere` are to be ignored.
template <class Word, int N>
struct batch {
  u32 keys[N];
  Word values[N];
};

/// A warp reads a batch in groups: lane after lane, `Run` consecutive elements each.
template <int Run>
CUSMITH_DEVICE u32 element_of(int j) {
  return this_lane() * Run + (j / Run * (32 * Run) + j % Run);
}

/// Loads this lane's share of the `32 * N` elements from `first + start`, by vectors where it can.
template <int Run, int N, class Source, class T>
CUSMITH_DEVICE void load_runs(const Source& source, u64 first, u32 start, T (&loaded)[N]) {
  const auto mine = static_cast<ptrdiff_t>(first + (start + this_lane() * Run));
  if constexpr (is_pointer<Source> && Run > 1) {
    if (has_alignment(source + first, smaller(Run * sizeof(T), 16))) {
      CUSMITH_UNROLL
      for (int j = 0; j < N; j += Run) load_once<Run>(loaded + j, source + mine + 32 * j);
      return;
    }
  }
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) loaded[j] = source[mine + (j / Run * (32 * Run) + j % Run)];
}

/// The whole warp checks its indices, and turns them into rows of the window.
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
  if (!any(whole_warp, (largest >= in.rows) | (high_bits != 0)) && in.first_row == 0) return;

  if (!in.skip) {
    bool in_range = true;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) in_range &= as_row(loaded[j]) < in.cells;
    check_range(in, in_range);
  }
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) rows[j] = in_window(in, as_row(loaded[j]));
}

/// The whole warp reads the rows of the updates `first`, `first + step` and so on, below `end`.
template <int N, class Index>
CUSMITH_DEVICE void read_rows(const pass_indices<Index>& in, u32 first, u32 step, u32 end,
                              u32 (&rows)[N]) {
  integer_of<Index> loaded[N];
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) loaded[j] = load_index(in, smaller(first + j * step, end - 1));
  to_window(in, loaded, rows);
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) rows[j] = first + j * step < end ? rows[j] : nowhere;
}

/// For rows of two elements, all of which exist. Each run has one column, so that adjacent updates
/// of an element are adjacent in the batch.
template <class Word, int N, int Run, class Index, class Values>
CUSMITH_DEVICE batch<Word, N> read_pairs(const pass<Index, Values>& in, u32 start) {
  integer_of<Index> indices[N / 2];
  Word values[N];
  u32 rows[N / 2];
  load_runs<Run>(in.index.source, in.index.start, start / 2, indices);
  load_runs<2 * Run>(in.values, in.first_value, start, values);
  to_window(in.index, indices, rows);
  batch<Word, N> read;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const int update = j / (2 * Run) * Run + j % Run;
    const int column = j / Run % 2;
    read.keys[j] = rows[update] != nowhere ? 2 * rows[update] + column : nowhere;
    read.values[j] = values[2 * update + column];
  }
  return read;
}

/// The whole warp reads the `32 * N` elements from `start`, as far as there are any. `start` is a
/// multiple of `32 * N`. Rows are whole: the pass's pitch is its width.
template <class Word, int N, int Run, class Index, class Values>
CUSMITH_DEVICE batch<Word, N> read_batch(const pass<Index, Values>& in, u32 start) {
  const u32 last = in.elements() - 1;
  const bool whole = start + 32 * N - 1 <= last;
  const bool plain = whole && in.width == 1;
  if constexpr (Run > 1 && N % (2 * Run) == 0) {
    if (whole && in.width == 2) return read_pairs<Word, N, Run>(in, start);
  }
  const auto element = [=](int j) { return smaller(start + element_of<Run>(j), last); };

  batch<Word, N> read;
  integer_of<Index> indices[N];
  if (plain) {
    load_runs<Run>(in.index.source, in.index.start, start, indices);
  } else {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) indices[j] = load_index(in.index, in.by_width(element(j)));
  }
  if (whole) {
    load_runs<Run>(in.values, in.first_value, start, read.values);
  } else {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) read.values[j] = in.values[in.first_value + element(j)];
  }

  to_window(in.index, indices, read.keys);
  if (!plain) {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      const u32 mine = start + element_of<Run>(j);
      const u32 key = (read.keys[j] - in.by_width(mine)) * in.width + mine;
      read.keys[j] = ((read.keys[j] != nowhere) & (mine <= last)) ? key : nowhere;
    }
  }
  return read;
}

template <int N, class Source>
CUSMITH_DEVICE void prefetch_elements([[maybe_unused]] const Source& source,
                                      [[maybe_unused]] u64 offset) {
  if constexpr (is_pointer<Source>) {
    constexpr u32 line = 128;
    constexpr u32 step = line / sizeof(*source);
    CUSMITH_UNROLL
    for (u32 i = 0; i < 32 * N; i += 32 * step) {
      if (i + this_lane() * step < 32 * N) prefetch(source + offset + i + this_lane() * step);
    }
  }
}

/// Starts to fetch a batch that the warp will read later, so that memory stays busy meanwhile.
template <int N, class Index, class Values>
CUSMITH_DEVICE void prefetch_batch(const pass<Index, Values>& in, u32 start) {
  if (start + 32 * N > in.elements()) return;
  prefetch_elements<N>(in.values, in.first_value + start);
  if (in.width == 1) prefetch_elements<N>(in.index.source, in.index.start + start);
}

/// The whole block starts to fetch an array.
template <class T>
CUSMITH_DEVICE void prefetch_array(const T* array, u32 count) {
  constexpr u32 step = 64 / sizeof(T);
  CUSMITH_NO_UNROLL
  for (u32 i = threadIdx.x * step; i < count; i += blockDim.x * step) prefetch(array + i);
}

}  // namespace cusmith::detail::scattering
