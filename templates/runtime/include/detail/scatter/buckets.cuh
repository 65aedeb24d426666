// The second half of the method for large tables: a block gathers one bucket's updates from the
// tiles, in shared memory, and then updates that part of the table.
#pragma once

#include "gatherer.cuh"
#include "jobs.cuh"
#include "skewed.cuh"

namespace cusmith::detail::scattering {

/// Moves the results into elements that no other block updates, which needs no atomics.
template <class P, class T>
CUSMITH_DEVICE void flush_alone(T* table, u32 keys, const gatherer<P>& gathered) {
  using Partial = typename P::partial;
  constexpr int held = held_for_buckets<Partial>;
  for (u32 first = threadIdx.x; first < keys; first += held * blockDim.x) {
    Partial values[held];
    T old[held];
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      const u32 key = first + j * blockDim.x;
      values[j] = key < keys ? gathered.total(key) : P::vacant();
      old[j] = values[j] != P::vacant() ? table[key] : 0;
    }
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      if (values[j] == P::vacant()) continue;
      table[first + j * blockDim.x] = P::rule::merge(old[j], P::lower(values[j]));
    }
  }
}

template <class P>
__global__ __launch_bounds__(most_threads) void buckets_kernel(
    typename P::element* table, u32 size, partition<typename P::partial> layout, u32 copies) {
  using partial = typename P::partial;
  constexpr int held = job_reader<partial>::held;
  u8* const memory = static_cast<u8*>(pinned_dynamic_memory());
  const job_list jobs(layout.totals, layout.buckets,
                      reinterpret_cast<u32*>(
                          memory + gatherer_bytes(layout.bucket_keys * copies, sizeof(partial))));
  job mine{};
  for (bool is_first = true; jobs.take(mine, is_first); is_first = false) {
    typename P::element* const elements = table + mine.bucket * layout.bucket_keys;
    const u32 keys = smaller(layout.bucket_keys, size - mine.bucket * layout.bucket_keys);
    // Where the updates will reach most of the table's lines, those come while the slowest warps
    // end.
    bool prefetches = layout.totals[mine.bucket] >= keys / 16;
    job_reader<partial> reader(layout, mine);
    gatherer<P> gathered(memory, keys, copies);
    gathered.template gather<held>([&](batch<partial, held>& updates) {
      if (!reader.read(updates)) {
        if (prefetches) prefetch_array(elements, keys);
        prefetches = false;
        return false;
      }
      condense<P>(updates);
      return true;
    });
    if (mine.parts == 1) {
      flush_alone(elements, keys, gathered);
    } else {
      gathered.send(elements);
    }
  }
}

/// The most keys in a bucket: what fits shared memory beside the list of jobs.
inline u32 most_in_bucket(size_t partial_bytes, const context& on) {
  const size_t list = (on.tuned.most_buckets + on.multiprocessors + 1) * sizeof(u32);
  return most_gathered(on.shared_bytes - list, partial_bytes);
}

/// `layout` has been placed in scratch, for a pass at least as large as this one.
template <class P, class Pass>
cudaError_t run_partitioned(typename P::element* table, const Pass& in,
                            partition<typename P::partial> layout, const context& on) {
  const size_t list_bytes = (layout.buckets + 1) * sizeof(u32);
  layout.tiles = divide_up(in.elements(), layout.tile_size());
  const bool samples = takes_skewed_stretches<P> && in.width <= 2 &&
                       in.elements() >= on.tuned.fewest_for_stretches &&
                       on.stays_cached(u64{in.keys()} * sizeof(*table));
  if (!samples) {
    layout.taken = nullptr;
    CUSMITH_TRY(cudaMemsetAsync(layout.totals, 0, list_bytes, on.stream));
  } else if constexpr (takes_skewed_stretches<P>) {
    CUSMITH_TRY(run_skewed<P>(table, in, layout, on));
  }
  const u32 blocks = on.blocks_for(layout.tiles, 1, most_threads / layout.threads);
  CUSMITH_TRY(on.launch(partition_kernel<P, Pass>, {blocks, layout.threads, layout.shared_bytes()},
                        table, in, layout));
  const u64 room = smaller(most_in_bucket(sizeof(typename P::partial), on),
                           in.elements() / on.multiprocessors / 8);
  const auto copies = static_cast<u32>(
      power_of_two_up_to(smaller(room / layout.bucket_keys, on.tuned.most_bucket_copies)));
  const size_t bytes =
      gatherer_bytes(layout.bucket_keys * copies, sizeof(typename P::partial)) + list_bytes;
  return on.launch(buckets_kernel<typename P::base>, {on.multiprocessors, most_threads, bytes},
                   table, in.keys(), layout, copies);
}

}  // namespace cusmith::detail::scattering
