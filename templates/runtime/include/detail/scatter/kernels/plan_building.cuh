// The kernels that build a plan, before and after the sort of its updates.
#pragma once

#include "../sources/updates.cuh"
#include "segments.cuh"

namespace cusmith::detail::scattering {

/// A caller's offsets, of any integer type.
template <class Offsets>
struct given_offsets {
  /// The bounds of the `N - 1` rows from `first_row`. Those past the last row repeat its end.
  template <int N>
  CUSMITH_DEVICE void read(u32 first_row, u32 cells, u32 (&bounds)[N]) const {
    integer_of<Offsets> loaded[N];
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j)
      loaded[j] = array[static_cast<ptrdiff_t>(smaller(first_row + j, cells))];
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) {
      ensure_index(as_row(loaded[j]) <= count, "cusmith: a plan's offset is outside its updates",
                   loaded[j], count);
      bounds[j] = static_cast<u32>(loaded[j]);
      if (j != 0)
        ensure_index(bounds[j] >= bounds[j - 1], "cusmith: a plan's offsets fall", first_row + j,
                     u64{cells} + 1);
    }
  }

  Offsets array;
  u32 count;
};

/// The offsets of sorted rows. A binary search takes as long whatever gaps those have.
struct searched_offsets {
  template <int N>
  CUSMITH_DEVICE void read(u32 first_row, u32 cells, u32 (&bounds)[N]) const {
    u32 ends[2] = {smaller(first_row, cells), smaller(first_row + N - 1, cells)};
    search(0, count, ends);
    u32 inner[N - 2];
    CUSMITH_UNROLL
    for (u32 j = 0; j < N - 2; ++j) inner[j] = smaller(first_row + 1 + j, cells);
    search(ends[0], ends[1], inner);
    bounds[0] = ends[0];
    bounds[N - 1] = ends[1];
    CUSMITH_UNROLL
    for (u32 j = 0; j < N - 2; ++j) bounds[j + 1] = inner[j];
  }

  /// Replaces each row by its lower bound in `[first, end]`. The searches go in step, so that their
  /// loads overlap.
  template <int N>
  CUSMITH_DEVICE void search(u32 first, u32 end, u32 (&wanted)[N]) const {
    u32 found[N];
    CUSMITH_UNROLL
    for (u32& each : found) each = first;
    CUSMITH_NO_UNROLL
    for (u32 left = end - first; left != 0; left /= 2) {
      CUSMITH_UNROLL
      for (u32 j = 0; j < N; ++j)
        found[j] += rows[found[j] + left / 2] < wanted[j] ? left - left / 2 : 0;
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < N; ++j) wanted[j] = found[j];
  }

  const u32* rows;
  u32 count;
};

namespace {

/// Writes the pairs that are sorted: each update's checked row, and its number. One that is skipped
/// gets the row after the last. It also clears the lists' counts.
template <class Index>
__global__ __launch_bounds__(simple_threads) void pair_kernel(pass_indices<Index> in, u32* rows,
                                                              u32* numbers, list_header* header) {
  constexpr u32 held = held_for_ranking;
  follow_previous_kernel();
  const u32 first = blockIdx.x * simple_threads * held + threadIdx.x;
  if (first == 0) *header = {};
  u32 read[held];
  read_rows(in, first, simple_threads, in.count, read);
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    const u32 i = first + j * simple_threads;
    if (i < in.count) rows[i] = smaller(read[j], in.rows), numbers[i] = i;
  }
}

/// Writes the plan's own offsets, and lists its segments.
template <class Offsets>
__global__ __launch_bounds__(simple_threads) void list_kernel(Offsets given, u32 cells,
                                                              u32* offsets, segment_lists lists) {
  constexpr u32 held = held_for_listing;
  follow_previous_kernel();
  const u32 first_row = (blockIdx.x * simple_threads + threadIdx.x) * held;
  u32 bounds[held + 1];
  given.read(first_row, cells, bounds);
  u32 sizes[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    sizes[j] = bounds[j + 1] - bounds[j];
    if (first_row + j <= cells) offsets[first_row + j] = bounds[j];
  }
  list_places next = reserve_rows(lists, sizes);
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) list_row(lists, next, first_row + j, bounds[j], sizes[j]);
}

}  // namespace
}  // namespace cusmith::detail::scattering
