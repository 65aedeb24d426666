// The method `privatized`, for a table that fits shared memory: each block reduces a part of the
// updates in its own copies of the table. A larger table is cut into bands, and the input is read
// for each.
#pragma once

#include "../sources/updates.cuh"
#include "partition_layout.cuh"

namespace cusmith::detail::scattering {

/// A warp's batches of a pass, with keys that count from `first_key`. Lower keys, and `no_key`,
/// come out too large for any table.
template <class A, class Pass, int N>
struct input_reader {
  CUSMITH_DEVICE bool read(batch<typename A::partial, N>& held) {
    if (start >= end) return false;
    held = read_batch<A, N>(in, start);
    start += step;
    // Exact sums and records take long enough for memory to fall idle.
    if constexpr (A::shares != sharing::in_place) prefetch_batch<N>(in, start);
    CUSMITH_UNROLL
    for (u32& key : held.keys) key -= first_key;
    return true;
  }

  const Pass& in;
  u32 start;
  u32 end;
  u32 step;
  u32 first_key;
};

struct privatized_layout {
  /// The keys of a band, which is `blockIdx.y`.
  u32 band = 0;
  u32 shared_bytes = 0;
  /// Whether a block has all the updates of its band.
  bool alone = false;
  /// Null, or a window of a partition. The kernel then takes that if it is one oversize bucket.
  const key_window* window = nullptr;
};

namespace {

template <class A, class Pass>
__global__ __launch_bounds__(most_threads) void privatized_kernel(output<typename A::element> to,
                                                                  Pass in,
                                                                  privatized_layout layout) {
  constexpr int held = A::shares != sharing::sparse_totals
                           ? held_for_privatized<typename A::partial>
                           : held_for_buckets<typename A::partial>;
  follow_previous_kernel();
  if (layout.window != nullptr && !layout.window->oversize) return;
  const u32 in_window = blockIdx.y * layout.band;
  const u32 first_key = in_window + (layout.window != nullptr ? layout.window->first_key : 0);
  const u32 step = gridDim.x * most_threads * held;
  const u32 first_total = A::shares == sharing::own_tables
                              ? in_window * gridDim.x + blockIdx.x * layout.band
                              : in_window;
  const block_job job{pinned_dynamic_memory(),
                      layout.shared_bytes,
                      first_key,
                      smaller(layout.band, in.keys() - first_key),
                      smaller(divide_up(in.elements(), step) * most_threads * held, in.elements()),
                      layout.alone ? no_key : first_total,
                      blockIdx.x,
                      gridDim.x};
  A::template reduce_block<held>(job, to, [&] {
    const u32 start = (blockIdx.x * most_threads + 32 * this_warp()) * held;
    return input_reader<A, Pass, held>{in, start, in.elements(), step, first_key};
  });
}

}  // namespace
}  // namespace cusmith::detail::scattering
