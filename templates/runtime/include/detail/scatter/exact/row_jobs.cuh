// Sorts the numbers of a pass's updates by row, and makes a job of each row, or several of a busy
// one. It is for wide rows, whose indices are so few that each may take an atomic in global memory.
#pragma once

#include "../../reducer/key_cache.cuh"
#include "totals.cuh"

namespace cusmith::detail::scattering::exact {

/// How much of each list in `row_jobs` is taken.
struct row_counts {
  u32 numbers;
  u32 long_jobs;
  u32 short_jobs;
  u32 heavy_rows;
};

/// A job's bucket is one row, and its stretch is of `numbers`.
struct row_jobs {
  /// The counts and the rows' counters lie together, and start as zeros.
  static u64 counter_bytes(u64 rows) { return sizeof(row_counts) + rows * sizeof(u32); }

  /// For each row, first how many updates it has, and then where their numbers start.
  CUSMITH_DEVICE u32* of_rows() const { return reinterpret_cast<u32*>(counts + 1); }

  CUSMITH_FUNCTION heavy_buckets heavy(u32 width) const {
    return {&counts->heavy_rows, heavy_rows, 1, width};
  }

  row_counts* counts;
  /// Each update's place among those of its row.
  u32* ranks;
  u32* numbers;
  /// The long jobs fill this from its start, so that they begin first, and the others from its end.
  job* jobs;
  u32 capacity;
  u32* heavy_rows;
  /// A row with more updates than two pieces is heavy, and has a job for each piece.
  u32 piece;
};

inline constexpr u32 listing_tile = listing_threads * held_for_listing;

/// A block first counts in a cache, so that a busy row takes one atomic from each block.
template <class Index>
__global__ __launch_bounds__(listing_threads) void rank_updates_kernel(pass_indices<Index> in,
                                                                       row_jobs list) {
  constexpr u32 held = held_for_listing;
  __shared__ u32 owners[listing_threads];
  __shared__ u32 counts[listing_threads];
  const key_cache cache{owners, listing_threads};
  const u32 first = blockIdx.x * listing_tile + threadIdx.x;
  u32 rows[held];
  read_rows(in, first, listing_threads, in.count, rows);
  owners[threadIdx.x] = key_cache::unowned;
  counts[threadIdx.x] = 0;
  block::sync();

  u32 slots[held];
  u32 ranks[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    slots[j] = rows[j] != nowhere && cache.take(rows[j]) ? cache.slot_of(rows[j]) : nowhere;
    sync_lanes(whole_warp);
    ranks[j] = take_number(counts, slots[j]);
  }
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (rows[j] != nowhere && slots[j] == nowhere) ranks[j] = count_up(list.of_rows() + rows[j], 1);
  }
  block::sync();
  u32& count = counts[threadIdx.x];
  if (count != 0) count = count_up(list.of_rows() + owners[threadIdx.x], count);
  block::sync();
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (rows[j] == nowhere) continue;
    list.ranks[first + j * listing_threads] =
        ranks[j] + (slots[j] != nowhere ? counts[slots[j]] : 0);
  }
}

/// The whole block adds each thread's `wanted` to `counts`, and gives them as they were before.
template <class Counts>
CUSMITH_DEVICE Counts reserve(Counts* counts, Counts wanted) {
  constexpr u32 kinds = sizeof(Counts) / sizeof(u32);
  __shared__ u32 of_block[kinds];
  auto mine = same_bits<chunk<sizeof(Counts)>>(wanted);
  fill_shared(of_block, kinds, 0);
  block::sync();
  CUSMITH_UNROLL
  for (u32 k = 0; k < kinds; ++k) mine.parts[k] = count_up(of_block + k, mine.parts[k]);
  block::sync();
  if (const u32 k = threadIdx.x; k < kinds)
    of_block[k] = count_up(reinterpret_cast<u32*>(counts) + k, of_block[k]);
  block::sync();
  CUSMITH_UNROLL
  for (u32 k = 0; k < kinds; ++k) mine.parts[k] += of_block[k];
  return same_bits<Counts>(mine);
}

/// A thread takes a row.
template <class Counts = row_counts>
__global__ __launch_bounds__(listing_threads) void plan_rows_kernel(row_jobs list, u32 rows) {
  const u32 row = blockIdx.x * listing_threads + threadIdx.x;
  const u32 length = row < rows ? list.of_rows()[row] : 0;
  const bool heavy = length > 2 * list.piece;
  const bool is_long = heavy || length > longest_short_job;
  const Counts got = reserve<Counts>(
      list.counts,
      {length, heavy ? divide_up(length, list.piece) : is_long, length != 0 && !is_long, heavy});
  const job all{row, got.numbers, got.numbers + length, heavy ? got.heavy_rows : nowhere};
  if (length != 0) list.of_rows()[row] = all.first;
  if (heavy) {
    list.heavy_rows[all.place] = row;
  } else if (length != 0) {
    list.jobs[is_long ? got.long_jobs : list.capacity - 1 - got.short_jobs] = all;
  }
  // One row may have most of the jobs, so the whole warp writes them.
  for (lane_set left = ballot(whole_warp, heavy); left != 0; left &= left - 1) {
    const auto theirs = same_bits<job>(shuffle(whole_warp, to_word(all), first_lane(left)));
    job* const pieces = list.jobs + shuffle(whole_warp, got.long_jobs, first_lane(left));
    for (u32 k = this_lane(); k < divide_up(theirs.end - theirs.first, list.piece); k += 32) {
      const u32 first = theirs.first + k * list.piece;
      pieces[k] = {theirs.bucket, first, smaller(first + list.piece, theirs.end), theirs.place};
    }
  }
}

/// As the first kernel after the plan, it also clears the totals of heavy rows.
template <class Float, class Index>
__global__ __launch_bounds__(listing_threads) void list_numbers_kernel(pass_indices<Index> in,
                                                                       row_jobs list,
                                                                       totals<Float> sums,
                                                                       u32 width) {
  constexpr u32 held = held_for_listing;
  const u32 first = blockIdx.x * listing_tile + threadIdx.x;
  u32 rows[held];
  u32 places[held];
  read_rows(in, first, listing_threads, in.count, rows);
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (rows[j] != nowhere)
      places[j] = list.of_rows()[rows[j]] + list.ranks[first + j * listing_threads];
  }
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    if (rows[j] != nowhere) list.numbers[places[j]] = first + j * listing_threads;
  }
  clear_totals(sums, list.heavy(width));
}

template <class Float, class Index>
cudaError_t make_row_jobs(const pass_indices<Index>& in, const row_jobs& list, totals<Float> sums,
                          u32 width, const context& on) {
  const u32 tiles = divide_up(in.count, listing_tile);
  CUSMITH_TRY(cudaMemsetAsync(list.counts, 0, list.counter_bytes(in.rows), on.stream));
  CUSMITH_TRY(on.launch(rank_updates_kernel<Index>, {tiles, listing_threads}, in, list));
  CUSMITH_TRY(on.launch(plan_rows_kernel<>,
                        {larger(divide_up(in.rows, listing_threads), 1), listing_threads}, list,
                        in.rows));
  const u32 blocks = larger(tiles, on.blocks_for(sums.cells, listing_threads));
  return on.launch(list_numbers_kernel<Float, Index>, {blocks, listing_threads}, in, list, sums,
                   width);
}

}  // namespace cusmith::detail::scattering::exact
