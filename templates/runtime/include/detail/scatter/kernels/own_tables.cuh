// The kernels that only records need.
//
// A record may be far larger than what it is made from, so `partitioned` sorts the elements'
// numbers, and a bucket's block reads the terms. Blocks go through the tiles at much the same pace,
// so those reads mostly hit the L2 cache.
#pragma once

#include "bucket_jobs.cuh"
#include "privatized.cuh"

namespace cusmith::detail::scattering {

/// The source and the accumulator of that partition.
struct element_numbers {
  using raw = u32;
  using partial = u32;
  using element = u32;
  static constexpr bool is_array = false;
  static constexpr sharing shares = sharing::own_tables;

  CUSMITH_DEVICE static u32 term(u32 number) { return number; }
  CUSMITH_DEVICE static u32 lift(u32 number) { return number; }
  template <int N>
  CUSMITH_DEVICE static void merge_repeats(batch<u32, N>&) {}
  template <u32 N>
  CUSMITH_DEVICE packet<u32, 1> load(u32 update, u32 column) const {
    return {{update * width + column}};
  }

  u32 width;
};

template <class A, class Pass, int N>
struct numbered_reader {
  CUSMITH_DEVICE bool read(batch<typename A::partial, N>& held) {
    if (left == 0 && !segments.read(numbers)) return false;
    left = (left + run_length - N) % run_length;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      held.keys[j] = numbers.keys[j];
      const u32 number = held.keys[j] != no_key ? numbers.values[j] : 0;
      const u32 update = in.by_width(number);
      const auto raw = in.source.template load<1>(update, number - update * in.width);
      held.values[j] = A::lift(in.source.term(raw.elements[0]));
    }
    advance<N>(numbers.keys);
    advance<N>(numbers.values);
    return true;
  }

  const Pass& in;
  segment_reader<u32, run_length> segments;
  batch<u32, run_length> numbers{};
  int left = 0;
};

namespace {

/// As `buckets_kernel`. Each job of a split bucket has a slot of `to.totals`.
template <class A, class Pass>
__global__ __launch_bounds__(numbered_threads,
                             1) void numbered_buckets_kernel(output<typename A::element> to,
                                                             Pass in, partition_layout layout,
                                                             u32 table_bytes) {
  constexpr int held = held_for_privatized<typename A::partial>;
  follow_previous_kernel();
  u8* const memory = static_cast<u8*>(pinned_dynamic_memory());
  const job_list jobs(layout, gridDim.x, to.totals.slots,
                      reinterpret_cast<u32*>(memory + table_bytes), slot_for::job);
  if (blockIdx.x == 0 && threadIdx.x == 0) *to.totals.used = jobs.slots();
  bucket_job mine{};
  for (bool is_first = true; jobs.take(mine, is_first); is_first = false) {
    const u32 first_key = mine.bucket * layout.bucket_keys;
    const block_job job{memory,
                        table_bytes,
                        first_key,
                        smaller(layout.bucket_keys, in.keys() - first_key),
                        layout.sizes[mine.bucket],
                        mine.parts == 1 ? no_key : (mine.slot + mine.part) * layout.bucket_keys,
                        mine.part,
                        mine.parts};
    // With few updates, most of the table's lines won't be needed.
    constexpr u32 step = larger(64 / sizeof(*to.table), 1);
    for (u32 i = threadIdx.x * step; i < job.keys && job.terms >= job.keys / 4;
         i += blockDim.x * step)
      prefetch(to.table + first_key + i);
    A::template reduce_block<held>(job, to, [&] {
      return numbered_reader<A, Pass, held>{in, {layout, mine}};
    });
  }
}

/// Merges the tables that blocks have left into the output. There is a thread for each cell of
/// those, so the more tables share a key, the more lanes take it together.
template <class A>
__global__ __launch_bounds__(simple_threads) void merge_tables_kernel(
    output<typename A::element> to) {
  follow_previous_kernel();
  const totals_table& tables = to.totals;
  const u32 cells = tables.cells_in_use();
  for (u32 cell = blockIdx.x * blockDim.x + threadIdx.x; cell < cells;
       cell += gridDim.x * blockDim.x) {
    const u32 slot = tables.by_slot_cells(cell);
    const table_share share = tables.shares[slot];
    const u32 first = (slot - share.part) * tables.slot_cells;
    const u32 team_bits = last_lane(smaller(share.parts, 32));
    const u32 key = (cell - first) >> team_bits;
    const u32 rank = (cell - first) - (key << team_bits);
    if (!any(whole_warp, key < share.keys)) continue;
    typename A::total sum = A::no_total();
    CUSMITH_NO_UNROLL
    for (u32 part = rank; part < share.parts && key < share.keys; part += 1U << team_bits)
      sum = A::merge(sum, A::load_total(tables, first + part * tables.slot_cells + key));
    sum = reduce_lanes<A::merge>(sum, 1U << team_bits);
    if (rank == 0) A::merge_into(to.table + share.first_key + key, sum);
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
