// The launches of a segmented reduction.
#pragma once

#include "../kernels/join.cuh"
#include "../kernels/segmented.cuh"
#include "launcher.cuh"
#include "segmented_setup.cuh"

namespace cusmith::detail::scattering {
namespace {

/// An exact sum's superaccumulators must be clear.
template <class A, class Source>
struct segmented_reduction {
  cudaError_t run(launcher& on, report_target report = {}) const {
    CUSMITH_TRY(reduce(on));
    if (scratch.pieces == 0) return cudaSuccess;
    const team_shape shape = joining_teams(order);
    const u32 bands = divide_up(to.width, shape.lanes);
    const dim3 grid(
        divide_up(on.blocks_for(u64{scratch.pieces} * bands, simple_threads / 32 * 2, 4), bands),
        bands);
    return on.launch(join_kernel<A>, {grid, simple_threads}, to, in.lists, order.bundle_bits, shape,
                     scratch, report);
  }

  cudaError_t reduce(launcher& on) const {
    constexpr u32 length = packet_length<A, typename Source::stored>;
    if (to.width % length == 0 && to.pitch % length == 0 && source.loads_packets(length) &&
        has_alignment(to.table, length * sizeof(typename A::element)))
      return reduce_by<thread_columns<length, 1>>(on);
    if constexpr (length > 1) {
      if (spreads_columns(to.width, on.tuned))
        return reduce_by<thread_columns<1, spread_columns>>(on);
    }
    return reduce_by<thread_columns<1, 1>>(on);
  }

  template <class Columns>
  cudaError_t reduce_by(launcher& on) const {
    const u32 in_row = divide_up(to.width, Columns::count);
    // Gathered rows are read again and again, so a band is no wider than the L2 cache can keep.
    const u64 lane_bytes =
        source.reused_rows(count) * Columns::count * sizeof(typename Source::stored);
    const u64 kept = lane_bytes != 0 ? power_of_two_up_to(on.cached_bytes() / lane_bytes) : in_row;
    // A row of several bands has whole warps in each, so that no shape of team pads them.
    const u32 widest = clamped(kept, 32, on.tuned.widest_band);
    const u32 lanes = in_row <= widest + widest / 2 ? in_row : widest / 32 * 32;
    segmented_layout layout{team_shape_of(lanes, order.long_bits),
                            team_shape_of(lanes, order.short_bits), order.bundle_bits,
                            lanes >= 64 && lane_bytes == 0, 0};

    const u32 bands = divide_up(in_row, lanes);
    const u64 resident =
        u64{on.gpu.multiprocessors} * segmented_blocks<A, Columns, Source> * segmented_threads;
    const u32 waves =
        on.tuned.segmented_waves / (Columns::count == 1 || layout.takes_adjacent ? 2 : 1);
    const auto threads_for = [&](u64 segments, const team_shape& shape) {
      const u64 most = larger(resident * waves / shape.threads(), 1);
      return static_cast<u32>(round_up(clamped(segments, 1, most) * u64{shape.threads()}, 32));
    };
    layout.most_long_threads =
        threads_for(u64{expected.pieces} + expected.long_rows, layout.for_long);
    const u32 threads =
        layout.most_long_threads +
        threads_for(in.starts != nullptr ? in.rows : expected.short_rows, layout.for_short);
    return on.launch(segmented_kernel<A, Columns, Source>,
                     {dim3(divide_up(threads, segmented_threads), bands), segmented_threads}, to,
                     source, in, layout, scratch, skip);
  }

  row_output<typename A::element> to;
  Source source;
  u64 count;
  bool skip;
  sorted_updates in;
  /// The lengths of the lists, or bounds on them. They only size the grid.
  segment_counts expected;
  merge_order order;
  piece_scratch scratch;
};

}  // namespace
}  // namespace cusmith::detail::scattering
