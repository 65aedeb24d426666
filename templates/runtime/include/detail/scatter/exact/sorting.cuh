// Sorts a pass's updates by bucket: one kernel counts them, and after the plan another places them.
#pragma once

#include "../placing.cuh"
#include "totals.cuh"

namespace cusmith::detail::scattering::exact {

struct highest_int {
  CUSMITH_DEVICE static u32 merge(u32 a, u32 b) {
    return static_cast<int>(a) < static_cast<int>(b) ? b : a;
  }
};

/// Also finds the stretch of each bucket, until a warp sees that its updates are far apart.
template <class Index>
__global__ __launch_bounds__(counting_threads,
                             counting_blocks) void count_kernel(pass_indices<Index> in,
                                                                job_list list, bucket_shape shape) {
  constexpr u32 held = held_for_counting;
  auto* const tallies = static_cast<tally*>(pinned_dynamic_memory());
  fill_shared(tallies, shape.buckets, {});
  block::sync();
  bool apart = !shape.has_elements();
  for (u32 start = (blockIdx.x * blockDim.x + 32 * this_warp()) * held; start < in.count;
       start += gridDim.x * blockDim.x * held) {
    u32 rows[held];
    if (start + 32 * held <= in.count) {
      integer_of<Index> loaded[held];
      load_runs<run_length>(in.source, in.start, start, loaded);
      to_window(in, loaded, rows);
    } else {
      read_rows(in, start + this_lane(), 32, in.count, rows);
    }
    u32 lowest = nowhere;
    u32 highest = nowhere;
    CUSMITH_UNROLL
    for (const u32 row : rows) {
      if (row != nowhere) count_up(&tallies[shape.by_rows(row)].count, 1);
      lowest = smaller(lowest, row);
      highest = highest_int::merge(highest, row);
    }
    if (apart) continue;
    highest = merge_warp<highest_int>(highest);
    if (highest == nowhere) continue;
    const u32 last = shape.by_rows(highest);
    const u32 first =
        shape.by_rows(highest - merge_warp<highest_int>(lowest != nowhere ? highest - lowest : 0));
    apart = last - first >= 32;
    if (first + this_lane() <= last) {
      raise_to(&tallies[first + this_lane()].not_first, ~start);
      raise_to(&tallies[first + this_lane()].end, smaller(start + 32 * held, in.count));
    }
  }
  const bool any_apart = any_in_block(apart);
  if (any_apart && threadIdx.x == 0) raise_to(&list.board->seen_apart, 1);
  for (u32 b = threadIdx.x; b < shape.buckets; b += blockDim.x) {
    if (tallies[b].count == 0) continue;
    count_up(&list.tallies()[b].count, tallies[b].count);
    if (any_apart) continue;
    raise_to(&list.tallies()[b].not_first, tallies[b].not_first);
    raise_to(&list.tallies()[b].end, tallies[b].end);
  }
}

/// The updates by bucket. Each has its row in the window, and its value or, for rows, its number.
template <class Payload>
struct sorted_list {
  u32* rows;
  Payload* payloads;
};

/// Gives each update its own number, as its payload.
struct numbering {
  CUSMITH_DEVICE u32 operator[](u64 i) const { return static_cast<u32>(i); }
};

/// As the first kernel after the plan, it also clears the totals of heavy buckets.
template <class Float, class Index, class Source, class Payload>
__global__ __launch_bounds__(most_threads) void place_kernel(pass_indices<Index> in, Source source,
                                                             u64 first_value,
                                                             sorted_list<Payload> sorted,
                                                             job_list list, bucket_shape shape,
                                                             totals<Float> sums) {
  constexpr u32 held = held_for_placing;
  const u32 tile = blockDim.x * held;
  const placer<Payload> mine(pinned_dynamic_memory(), shape.buckets);
  if (!list.all_heavy)
    clear_totals(sums, {&list.board->heavy_count, list.heavy, shape.rows, shape.width});
  if (list.board->in_order != 0) return;

  for (u32 start = blockIdx.x * tile; start < in.count; start += gridDim.x * tile) {
    u32 rows[held];
    Payload loaded[held];
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j)
      loaded[j] = source[first_value + smaller(start + threadIdx.x + j * blockDim.x, in.count - 1)];
    read_rows(in, start + threadIdx.x, blockDim.x, in.count, rows);
    mine.template place<false>(
        rows, loaded, shape.by_rows,
        [&](u32 bucket, u32 count) { return count_up(list.cursors + bucket, count); },
        [&](u32 place, u32 row, Payload payload) {
          sorted.rows[place] = row;
          sorted.payloads[place] = payload;
        });
  }
}

}  // namespace cusmith::detail::scattering::exact
