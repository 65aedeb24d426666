// The second half of the method `partitioned`: a block reduces one bucket's updates from all the
// tiles in shared memory, and then updates that part of the table.
#pragma once

#include "bucket_jobs.cuh"
#include "privatized.cuh"

namespace cusmith::detail::scattering {

/// A segment_reader that prefetches the bucket's part of the table when it runs out, so that this
/// arrives while the slowest warps end.
template <class Partial, class Element>
struct bucket_reader {
  CUSMITH_DEVICE bool read(batch<Partial, segment_reader<Partial>::held>& updates) {
    if (segments.read(updates)) return true;
    constexpr u32 step = 64 / sizeof(Element);
    CUSMITH_NO_UNROLL
    for (u32 i = threadIdx.x * step; i < wanted; i += blockDim.x * step) prefetch(elements + i);
    wanted = 0;
    return false;
  }

  segment_reader<Partial> segments;
  const Element* elements;
  u32 wanted;
};

namespace {

/// Before `buckets_kernel`, where split buckets need totals: gives each a slot, and clears those.
template <class Count>
__global__ __launch_bounds__(most_threads) void split_buckets_kernel(partition_layout layout,
                                                                     totals_table totals,
                                                                     Count blocks) {
  follow_previous_kernel();
  layout = layout.after_check();
  const job_list jobs(layout, blocks, totals.slots, static_cast<u32*>(pinned_dynamic_memory()));
  const key_window window = layout.window != nullptr ? *layout.window : key_window{};
  const u32 used = window.oversize ? 1 : jobs.slots();
  totals.clear(used * totals.slot_cells);
  if (blockIdx.x != 0) return;
  if (threadIdx.x == 0) *totals.used = used;
  for (u32 b = threadIdx.x; b < layout.buckets && used != 0; b += blockDim.x) {
    const bucket_job first =
        window.oversize ? bucket_job{b, 0, b == 0 ? 2U : 0, 0} : jobs.first_of(b);
    if (first.parts > 1) totals.owners[first.slot] = layout.by_bucket(window.first_key) + b;
  }
}

/// The block has `table_bytes` for its table, and then room for the list of jobs. Given the
/// input's pass, it reads that, and runs only if the input is in order; otherwise only if it isn't.
template <class A, class... Pass>
__global__ __launch_bounds__(most_threads) void buckets_kernel(output<typename A::element> to,
                                                               u32 keys, partition_layout layout,
                                                               u32 table_bytes, Pass... in) {
  using partial = typename A::partial;
  follow_previous_kernel();
  constexpr bool reads_input = sizeof...(Pass) != 0;
  constexpr int held = segment_reader<partial>::held;
  if constexpr (A::shares != sharing::in_place) {
    if (layout.is_ordered() != reads_input) return;
    layout = layout.after_check();
  }
  u8* const memory = static_cast<u8*>(pinned_dynamic_memory());
  const u32 most_split = A::shares == sharing::in_place ? ~0U / 2 : to.totals.slots;
  const job_list jobs(layout, gridDim.x, most_split, reinterpret_cast<u32*>(memory + table_bytes));
  const u32 first_in_window = layout.window != nullptr ? layout.window->first_key : 0;
  bucket_job mine{};
  for (bool is_first = true; jobs.take(mine, is_first); is_first = false) {
    const u32 first_key = first_in_window + mine.bucket * layout.bucket_keys;
    const block_job job{memory,
                        table_bytes,
                        first_key,
                        smaller(layout.bucket_keys, keys - first_key),
                        layout.sizes[mine.bucket],
                        mine.parts == 1 ? no_key : mine.slot * layout.bucket_keys};
    A::template reduce_block<held>(job, to, [&] {
      if constexpr (reads_input) {
        const u32 first = ~layout.inverted_first_tiles()[mine.bucket] * layout.tile_size;
        const u32 start = first + (mine.part * most_threads + 32 * this_warp()) * held;
        const u32 end =
            smaller(layout.end_tiles()[mine.bucket] * layout.tile_size, in.elements()...);
        return input_reader<A, Pass..., held>{in..., start, end, mine.parts * most_threads * held,
                                              first_key};
      } else {
        // With few updates, most of the table's lines won't be needed.
        const u32 wanted = job.terms >= job.keys / 16 ? job.keys : 0;
        return bucket_reader<partial, typename A::element>{
            {layout, mine}, to.table + first_key, wanted};
      }
    });
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
