// The second half of the method `grouped`: a segmented reduction. A team of threads takes each
// segment, one thread for each packet of its columns. Most segments are whole rows, which the team
// finishes without atomics.
#pragma once

#include "grouping.cuh"

namespace cusmith::detail::scattering {

/// Adds the terms of a segment to one thread's totals.
template <class A, class Source, u32 N>
CUSMITH_DEVICE void reduce_segment(const Source& source, const u32* order, segment mine, u32 column,
                                   typename A::total (&sums)[N]) {
  using words = chunk<N * sizeof(typename Source::raw)>;
  constexpr u32 in_flight = sizeof(words) > 8 ? 4 : 8;
  CUSMITH_NO_UNROLL
  for (u32 first = mine.first; first < mine.end; first += in_flight) {
    u32 numbers[in_flight];
    words values[in_flight];
    CUSMITH_UNROLL
    for (u32 j = 0; j < in_flight; ++j) numbers[j] = order[smaller(first + j, mine.end - 1)];
    [[maybe_unused]] const u32 later = first + in_flight + column / N % in_flight;
    [[maybe_unused]] const u32 later_number = order[smaller(later, mine.end - 1)];
    CUSMITH_UNROLL
    for (u32 j = 0; j < in_flight; ++j) {
      if (j == 0 || first + j < mine.end)
        values[j] = same_bits<words>(source.template load<N>(numbers[j], column));
    }
    // Adjacent threads share out the next rows, and each starts to fetch a line of one.
    if constexpr (Source::is_array) {
      if (later < mine.end) prefetch(source.address(later_number, column));
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < in_flight; ++j) {
      if (j == 0 || first + j < mine.end) add_packet<A, Source>(sums, values[j]);
    }
  }
}

namespace {

/// The grid has `teams` whole teams, which take the segments in turn.
template <class A, u32 N, class Source>
__global__ __launch_bounds__(segmented_threads, 1024 / segmented_threads) void segmented_kernel(
    output<typename A::element> to, Source source, grouping_layout layout, u32 team,
    divider by_team, u32 teams) {
  using elements = packet<typename A::element, N>;
  using words = chunk<sizeof(elements)>;
  follow_previous_kernel();
  const u32 thread = blockIdx.x * segmented_threads + threadIdx.x;
  const u32 column = (thread - by_team(thread) * team) * N;
  const grouping_counts counts = *layout.counts;
  if (by_team(thread) >= teams) return;
  for (u32 number = by_team(thread); number < counts.long_segments + counts.short_segments;
       number += teams) {
    const segment mine = layout.segment_at(number, counts.long_segments);
    const bool whole = mine.slot == no_key;
    typename A::element* const row = to.table + mine.row * to.pitch;
    elements values;
    CUSMITH_UNROLL
    for (auto& value : values.elements) value = A::empty();
    auto old = same_bits<words>(values);
    if (whole && to.includes_old) copy_chunk(&old, reinterpret_cast<const words*>(row + column));
    typename A::total sums[N];
    clear_totals<A>(sums);
    reduce_segment<A>(source, layout.order, mine, column, sums);

    [[maybe_unused]] u32 unsettled = 0;
    if (whole) {
      values = same_bits<elements>(old);
      CUSMITH_UNROLL
      for (u32 k = 0; k < N; ++k)
        unsettled |= A::finish(sums[k], mine.end - mine.first, to.includes_old, values.elements[k])
                         ? 0
                         : 1U << k;
      const auto results = same_bits<words>(values);
      copy_chunk(reinterpret_cast<words*>(row + column), &results);
    } else if constexpr (A::shares == sharing::in_place) {
      // The rows on either side may be written without atomics.
      A::send({row, to.pitch, to.includes_old, {}, u64{team} * N}, 0, column, sums);
    } else {
      unsettled = A::send(to, mine.slot, column, sums);
    }
    // An exact sum whose bounds don't settle it reads its terms again.
    if constexpr (A::shares == sharing::sparse_totals) {
      for (; unsettled != 0; unsettled &= unsettled - 1) {
        const u32 own = column + first_lane(unsettled);
        const auto term = [&](u32 i) {
          return Source::term(source.template load<1>(layout.order[i], own).elements[0]);
        };
        A::sum_slowly(term, mine.first, mine.end, whole ? row + own : nullptr,
                      {&to.totals, to.totals.cell_of(mine.slot, own)});
      }
    }
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
