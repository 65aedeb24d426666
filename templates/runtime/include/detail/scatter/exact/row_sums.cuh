// The kernel that sums wide rows. A crew of threads takes each job, and each thread sums a few of
// the columns in registers.
#pragma once

#include "row_jobs.cuh"
#include "thread_sums.cuh"

namespace cusmith::detail::scattering::exact {

/// A pass's values, and how threads share them.
template <class Values>
struct crewed_rows {
  CUSMITH_DEVICE u64 start_of(u32 number) const { return first_value + number * pitch; }

  Values values;
  u64 first_value;
  u64 pitch;
  u32 width;
  u32 crew;
  divider by_crew;
};

/// Adds the terms of a job's updates to `sums`, one for each of `columns`.
template <class Float, class Values>
CUSMITH_DEVICE void add_columns(const crewed_rows<Values>& in, const u32* numbers, job mine,
                                const u32 (&columns)[columns_per_thread],
                                bounded_sum<Float> (&sums)[columns_per_thread]) {
  using bits = typename Float::bits;
  constexpr u32 held = sizeof(bits) <= 4 ? row_loads_in_flight : row_loads_in_flight / 2;
  CUSMITH_NO_UNROLL
  for (u32 first = mine.first; first < mine.end; first += held) {
    bits terms[held][columns_per_thread];
    [[maybe_unused]] const u32 later = first + held + columns[0] % held;
    [[maybe_unused]] const u32 later_number = numbers[smaller(later, mine.end - 1)];
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j) {
      const auto row =
          values_from(in.values, in.start_of(numbers[smaller(first + j, mine.end - 1)]));
      CUSMITH_UNROLL
      for (u32 k = 0; k < columns_per_thread; ++k)
        terms[j][k] = first + j < mine.end ? row(columns[k]) : 0;
    }
    // The crew starts to fetch the next rows, a piece each. Rows of f64 keep memory busy without.
    if constexpr (is_pointer<Values> && sizeof(bits) <= 4) {
      if (later < mine.end)
        prefetch(in.values + in.start_of(later_number) +
                 columns[0] / held * held * columns_per_thread);
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j) {
      CUSMITH_UNROLL
      for (u32 k = 0; k < columns_per_thread; ++k) sums[k].add(terms[j][k]);
    }
  }
}

template <class Float, class Values>
__global__ __launch_bounds__(row_job_threads, row_job_blocks) void sum_rows_kernel(
    crewed_rows<Values> in, row_jobs list, destination<typename Float::bits> to,
    totals<Float> heavy) {
  using bits = typename Float::bits;
  const u32 thread = blockIdx.x * row_job_threads + threadIdx.x;
  const u32 number = in.by_crew(thread);
  const u32 member = thread - number * in.crew;
  if (number >= list.capacity) return;
  const row_counts counts = *list.counts;
  if (number >= counts.long_jobs && number < list.capacity - counts.short_jobs) return;
  const job mine = list.jobs[number];
  const bool rounds = mine.place == nowhere;
  bits* const row = to.element(mine.bucket, 0);
  const u64 first_cell = u64{mine.place} * in.width;

  // A column past the row's end is read as the thread's first, and dropped.
  u32 columns[columns_per_thread];
  bits old[columns_per_thread];
  CUSMITH_UNROLL
  for (u32 k = 0; k < columns_per_thread; ++k) {
    columns[k] = member + k * in.crew < in.width ? member + k * in.crew : member;
    old[k] = rounds ? row[columns[k]] : 0;
  }
  bounded_sum<Float> sums[columns_per_thread];
  add_columns(in, list.numbers, mine, columns, sums);

  u32 unsettled = 0;
  CUSMITH_UNROLL
  for (u32 k = 0; k < columns_per_thread; ++k) {
    if (member + k * in.crew >= in.width) break;
    sums[k].add(old[k]);
    bits result;
    const bool settled =
        rounds ? sums[k].round(result) : sums[k].add_to(heavy, first_cell + columns[k]);
    if (rounds && settled) row[columns[k]] = result;
    unsettled |= settled ? 0 : 1U << k;
  }

  for (; unsettled != 0; unsettled &= unsettled - 1) {
    const u32 column = member + first_lane(unsettled) * in.crew;
    amount limbs[long_sum<Float>::count] = {};
    long_sum<Float> sum(limbs);
    for (u32 i = mine.first; i < mine.end; ++i)
      sum.add(in.values[in.start_of(list.numbers[i]) + column]);
    if (rounds) {
      row[column] = sum.rounded_with(row[column]);
    } else {
      sum.add_to(heavy, first_cell + column);
    }
  }
}

}  // namespace cusmith::detail::scattering::exact
