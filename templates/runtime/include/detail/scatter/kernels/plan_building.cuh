// The kernels that build a plan, before and after the sort of its updates.
#pragma once

#include "../../platform/fixed_shuffles.cuh"
#include "../sources/updates.cuh"
#include "segments.cuh"

namespace cusmith::detail::scattering {

/// A caller's offsets, of any integer type.
template <class Offsets>
struct given_offsets {
  CUSMITH_DEVICE u32 of(u32 row) const {
    const integer_of<Offsets> offset = array[static_cast<ptrdiff_t>(row)];
    ensure_index(as_row(offset) <= count, "cusmith: a plan's offset is outside its updates", offset,
                 count);
    return static_cast<u32>(offset);
  }

  /// Replaces rows by their offsets, which should lie in `[first, end]`.
  template <int N>
  CUSMITH_DEVICE void between(u32, u32, u32 (&rows)[N]) const {
    CUSMITH_UNROLL
    for (u32& row : rows) row = of(row);
  }

  Offsets array;
  u32 count;
};

/// The offsets of sorted rows. A search takes as long whatever gaps those have.
struct searched_offsets {
  /// It cuts the range in four at each step, as a small plan waits for each load.
  CUSMITH_DEVICE u32 of(u32 row) const {
    u32 first = 0;
    u32 left = count;
    CUSMITH_NO_UNROLL
    for (; left >= 4; left -= 3 * (left / 4)) {
      u32 below = 0;
      CUSMITH_UNROLL
      for (u32 k = 1; k < 4; ++k) below += rows[first + k * (left / 4) - 1] < row ? 1 : 0;
      first += below * (left / 4);
    }
    u32 found[] = {row};
    between(first, first + left, found);
    return found[0];
  }

  /// These binary searches go in step, so that their loads overlap.
  template <int N>
  CUSMITH_DEVICE void between(u32 first, u32 end, u32 (&wanted)[N]) const {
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

/// A warp's last lane only finds where the rows of the one below it end.
inline constexpr u32 rows_for_listing_block = simple_threads / 32 * 31 * held_for_listing;

namespace {

/// Writes the pairs that are sorted: each update's checked row, and its number. One that is skipped
/// gets the row after the last. `rows` is null where the index itself is sorted. It also clears the
/// lists' counts.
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
    if (i >= in.count) break;
    numbers[i] = i;
    if (rows != nullptr) rows[i] = smaller(read[j], in.rows);
  }
}

/// Writes the plan's own offsets, and lists its segments.
template <class Offsets>
__global__ __launch_bounds__(simple_threads) void list_kernel(Offsets given, u32 cells,
                                                              u32* offsets, segment_lists lists) {
  constexpr u32 held = held_for_listing;
  follow_previous_kernel();
  const u32 first_row =
      blockIdx.x * rows_for_listing_block + (threadIdx.x / 32 * 31 + this_lane()) * held;
  const u32 first = given.of(smaller(first_row, cells));
  const u32 above = shuffle_from_above(whole_warp, first, 1);
  const u32 last_row = this_lane() == 31 ? first_row : first_row + held;
  const u32 end = this_lane() == 31 ? first : above;
  u32 inner[held - 1];
  CUSMITH_UNROLL
  for (u32 j = 1; j < held; ++j) inner[j - 1] = smaller(smaller(first_row + j, last_row), cells);
  given.between(first, end, inner);

  const auto bound = [&](u32 j) { return j == 0 ? first : j == held ? end : inner[j - 1]; };
  u32 sizes[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    ensure_index(bound(j + 1) >= bound(j), "cusmith: a plan's offsets fall", first_row + j + 1,
                 u64{cells} + 1);
    sizes[j] = bound(j + 1) - bound(j);
    if (first_row + j < last_row && first_row + j <= cells) offsets[first_row + j] = bound(j);
  }
  list_places next = reserve_rows(lists, sizes);
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) list_row(lists, next, first_row + j, bound(j), sizes[j]);
}

}  // namespace
}  // namespace cusmith::detail::scattering
