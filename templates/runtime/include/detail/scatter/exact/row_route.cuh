// The route that sums wide rows in registers. It takes all the updates in one pass, so it serves
// only the sizes that `fit`.
#pragma once

#include "row_sums.cuh"

namespace cusmith::detail::scattering::exact {

template <class Float>
class row_route {
  using bits = typename Float::bits;
  static constexpr u64 cell_bytes = totals<Float>::cell_bytes;

 public:
  row_route() = default;
  row_route(sizes size, arena& scratch, const context& on) {
    list_.piece = piece_for(size, on);
    list_.capacity = static_cast<u32>(most_jobs(size, on));
    const u64 heavy = smaller(size.cells, size.count / (2 * list_.piece + 1));
    list_.counts = reinterpret_cast<row_counts*>(scratch.take<u8>(list_.counter_bytes(size.cells)));
    list_.ranks = scratch.take<u32>(size.count);
    list_.numbers = scratch.take<u32>(size.count);
    list_.jobs = scratch.take<job>(list_.capacity);
    list_.heavy_rows = scratch.take<u32>(heavy);
    sums_.cells = heavy * size.width;
    sums_.words = scratch.take<u64>(sums_.cells * cell_bytes / sizeof(u64));
  }

  /// Its lists take up to one share of scratch, and its totals half of one.
  static bool fits(sizes size, const context& on) {
    const u64 share = on.tuned.scratch_share;
    if (larger(size.count, size.cells) > on.tuned.most_in_pass) return false;
    const u64 jobs = most_jobs(size, on);
    const u64 bytes = row_jobs::counter_bytes(size.cells) + 2 * size.count * sizeof(u32) +
                      jobs * (sizeof(job) + sizeof(u32));
    return bytes <= share - share / 64 && jobs * crew_for(size.width) <= 1U << 30;
  }

  template <class Index, class Values>
  cudaError_t run(bits* out, const u64* renumbered, const request<Index, Values>& in,
                  const context& on) const {
    const auto width = static_cast<u32>(in.size.width);
    pass_indices<Index> indices = all_indices(in);
    indices.rows = static_cast<u32>(in.size.cells);
    CUSMITH_TRY(make_row_jobs(indices, list_, sums_, width, on));
    const u32 crew = crew_for(width);
    const destination<bits> to{out, in.size.pitch, {0, in.size.cells}, renumbered};
    CUSMITH_TRY(on.launch(
        sum_rows_kernel<Float, Values>,
        {larger(divide_up(list_.capacity * crew, row_job_threads), 1), row_job_threads},
        {in.values, in.first_column, in.size.pitch, width, crew, divider(crew)}, list_, to, sums_));
    return round_totals(to, sums_, list_.heavy(width), on);
  }

 private:
  static u32 crew_for(u64 width) { return static_cast<u32>(divide_up(width, columns_per_thread)); }

  /// Short enough to keep the device busy, and long enough that all heavy rows have totals.
  static u32 piece_for(sizes size, const context& on) {
    const tuning& tuned = on.tuned;
    const u64 fair =
        size.count * crew_for(size.width) / (on.multiprocessors * row_job_blocks * row_job_threads);
    const u64 wanted = larger(smaller(fair, tuned.most_share_of_row), tuned.least_share_of_row);
    const u64 room = tuned.scratch_share / 2 / cell_bytes / size.width;
    return static_cast<u32>(
        divide_up(size.cells <= room ? wanted : larger(wanted, size.count / (room + 1)), 2));
  }

  static u64 most_jobs(sizes size, const context& on) {
    return smaller(size.cells, size.count) + size.count / piece_for(size, on);
  }

  row_jobs list_{};
  totals<Float> sums_{};
};

}  // namespace cusmith::detail::scattering::exact
