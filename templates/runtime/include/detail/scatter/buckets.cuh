// The second half of the method for large tables: a block gathers one bucket's updates from the
// tiles, in shared memory, and then updates that part of the table.
#pragma once

#include "../../api/memory/aligned_buffer.cuh"
#include "gatherer.cuh"
#include "partition.cuh"
#include "skewed.cuh"

namespace cusmith::detail::scattering {

/// Of one bucket, the tiles `part`, `part + parts` and so on. A bucket with more than its share of
/// the updates has several parts.
struct job {
  u32 bucket;
  u32 part;
  u32 parts;
};

/// Numbers the jobs, alike in every block, and hands each to the first block that asks.
class job_list {
 public:
  /// The whole block calls this, with shared memory for `buckets + 1` words.
  CUSMITH_DEVICE job_list(u32* totals, u32 buckets, u32* first_jobs)
      : next_(totals + buckets), first_jobs_(first_jobs), buckets_(buckets) {
    // With a quota of one, the jobs are as many as the updates.
    u32 quota = 1;
    CUSMITH_NO_UNROLL
    for (u32 round = 0; round < 3; ++round) {
      for (u32 b = threadIdx.x; b <= buckets; b += blockDim.x) {
        first_jobs[b] = b < buckets ? divide_up(totals[b], quota) : 0;
      }
      block::sync();
      count_ = scan_in_place(first_jobs, buckets + 1);
      if (count_ == 0 || (round == 1 && count_ <= gridDim.x)) break;
      // One job for each block if that suffices; else smaller ones, which even out better.
      const u32 fair = count_ / gridDim.x;
      quota = larger(round == 0 ? fair + fair / 8 : quota / 2, least_in_job);
    }
  }

  /// The whole block gets its next job, or false. It ends with a barrier.
  CUSMITH_DEVICE bool take(job& taken, bool is_first) const {
    __shared__ u32 number;
    if (threadIdx.x == 0) number = is_first ? blockIdx.x : gridDim.x + count_up(next_, 1);
    block::sync();
    const u32 mine = shuffle(whole_warp, number, 0);
    if (mine >= count_) return false;
    u32 bucket = 0;
    for (u32 end = buckets_; end - bucket > 1;) {
      const u32 middle = (bucket + end) / 2;
      (first_jobs_[middle] <= mine ? bucket : end) = middle;
    }
    taken = {bucket, mine - first_jobs_[bucket], first_jobs_[bucket + 1] - first_jobs_[bucket]};
    return true;
  }

 private:
  static constexpr u32 least_in_job = 8192;

  u32* next_;
  u32* first_jobs_;
  u32 buckets_;
  u32 count_ = 0;
};

/// A warp's share of a job's updates, batch by batch. Each lane looks up the bucket's segment of
/// one tile. Segments may have any length, so the lanes then share out all their aligned runs
/// afresh.
template <class Partial>
class job_reader {
 public:
  static constexpr int held = held_for_copies<Partial>;
  static constexpr int groups = held / run_length;

  /// A batch as it comes from memory. Its runs may reach past either end of their segments.
  struct loaded {
    CUSMITH_DEVICE batch<Partial, held> updates() const {
      batch<Partial, held> made;
      CUSMITH_UNROLL
      for (int j = 0; j < held; ++j) {
        const u32 offset = offsets[j / run_length].parts[j % run_length / 2] >> j % 2 * 16 & 0xFFFF;
        made.keys[j] = (inside >> j & 1) != 0 ? offset : nowhere;
        made.values[j] = values[j];
      }
      return made;
    }

    chunk<run_length * sizeof(u16)> offsets[groups];
    Partial values[held];
    u32 inside;
  };

  /// Adjacent tiles go to different warps, as a bucket's updates may all lie in a few.
  CUSMITH_DEVICE job_reader(const partition<Partial>& layout, job mine)
      : layout_(layout),
        bucket_(mine.bucket),
        step_(blockDim.x * mine.parts),
        tile_(mine.part + (this_warp() + this_lane() * (blockDim.x / 32)) * mine.parts) {
    look_ahead();
  }

  /// The whole warp starts to load its next batch, or gets false.
  CUSMITH_DEVICE bool load(loaded& next) {
    while (done_ >= all_) {
      if (!any(whole_warp, tile_ < layout_.tiles)) return false;
      take_segments();
    }
    next.inside = 0;
    CUSMITH_UNROLL
    for (int k = 0; k < groups; ++k) {
      const u32 wanted = done_ + 32 * k + this_lane();
      const u32 run = smaller(wanted, all_ - 1);
      u32 lane = 0;
      u32 skipped = 0;
      CUSMITH_UNROLL
      for (u32 step = 16; step != 0; step /= 2) {
        const u32 theirs = shuffle(whole_warp, before_, lane + step);
        if (theirs <= run) lane += step, skipped = theirs;
      }
      const u32 first = shuffle(whole_warp, first_, lane);
      const u32 end = shuffle(whole_warp, end_, lane);
      const u32 start = (first / run_length + run - skipped) * run_length;
      const u32 below_end = ~(~0U << smaller(end - start, run_length));
      const u32 from_first = ~0U << (larger(first, start) - start);
      if (wanted < all_) next.inside |= (below_end & from_first) << k * run_length;
      move_chunks<run_length * sizeof(u16), 8>(next.offsets + k, layout_.offsets + start);
      move_chunks<run_length * sizeof(Partial), 16>(next.values + k * run_length,
                                                    layout_.values + start);
    }
    done_ += 32 * groups;
    return true;
  }

 private:
  CUSMITH_DEVICE void look_ahead() {
    const u16* const starts = layout_.starts + size_t{tile_} * (layout_.buckets + 1) + bucket_;
    next_first_ = tile_ < layout_.tiles ? starts[0] : 0;
    next_end_ = tile_ < layout_.tiles ? starts[1] : 0;
  }

  CUSMITH_DEVICE void take_segments() {
    first_ = tile_ * layout_.tile_size() + next_first_;
    end_ = tile_ * layout_.tile_size() + next_end_;
    const u32 runs = first_ == end_ ? 0 : (end_ - 1) / run_length - first_ / run_length + 1;
    before_ = warp_prefix(runs) - runs;
    all_ = shuffle(whole_warp, before_ + runs, 31);
    done_ = 0;
    tile_ += step_;
    look_ahead();
  }

  const partition<Partial>& layout_;
  u32 bucket_;
  u32 step_;
  /// This lane's next tile, and its segment there.
  u32 tile_;
  u32 next_first_ = 0;
  u32 next_end_ = 0;
  /// This lane's present segment, in scratch.
  u32 first_ = 0;
  u32 end_ = 0;
  /// The runs of the lanes below this one, of all lanes, and those already loaded.
  u32 before_ = 0;
  u32 all_ = 0;
  u32 done_ = 0;
};

/// Moves `slots` into elements that no other block updates, which needs no atomics.
template <class P, class T, class Partial>
CUSMITH_DEVICE void flush_alone(T* table, u32 keys, const Partial* slots) {
  constexpr int held = held_for_copies<Partial>;
  for (u32 first = threadIdx.x; first < keys; first += held * blockDim.x) {
    Partial values[held];
    T old[held];
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      const u32 key = first + j * blockDim.x;
      values[j] = key < keys ? slots[key] : P::vacant();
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
__global__ __launch_bounds__(bucket_threads) void buckets_kernel(
    typename P::element* table, u32 size, partition<typename P::partial> layout) {
  using partial = typename P::partial;
  constexpr int held = job_reader<partial>::held;
  u8* const memory = static_cast<u8*>(pinned_dynamic_memory());
  const job_list jobs(
      layout.totals, layout.buckets,
      reinterpret_cast<u32*>(memory + gatherer_bytes(layout.bucket_keys, sizeof(partial))));
  job mine{};
  for (bool is_first = true; jobs.take(mine, is_first); is_first = false) {
    typename P::element* const elements = table + mine.bucket * layout.bucket_keys;
    const u32 keys = smaller(layout.bucket_keys, size - mine.bucket * layout.bucket_keys);
    // Where the updates will reach most of the table's lines, those come while the slowest warps
    // end.
    bool prefetches = layout.totals[mine.bucket] >= keys / 16;
    job_reader<partial> reader(layout, mine);
    typename job_reader<partial>::loaded next;
    bool more = reader.load(next);
    gatherer<P> gathered(memory, keys);
    gathered.template gather<held>([&](batch<partial, held>& updates) {
      if (!more) {
        if (prefetches) prefetch_array(elements, keys);
        prefetches = false;
        return false;
      }
      updates = next.updates();
      more = reader.load(next);
      condense<P>(updates);
      return true;
    });
    const partial* const slots = gathered.slots();
    if (mine.parts == 1) {
      flush_alone<P>(elements, keys, slots);
    } else {
      CUSMITH_NO_UNROLL
      for (u32 key = threadIdx.x; key < keys; key += blockDim.x) {
        if (slots[key] != P::vacant()) P::send(elements, keys, key, slots[key]);
      }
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
  const bool samples = takes_skewed_stretches<P> && in.width == 1 &&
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
                        table, in, layout, on.tuned.prefetch_distance));
  const size_t bytes = gatherer_bytes(layout.bucket_keys, sizeof(typename P::partial)) + list_bytes;
  return on.launch(buckets_kernel<typename P::base>, {on.multiprocessors, bucket_threads, bytes},
                   table, in.keys(), layout);
}

}  // namespace cusmith::detail::scattering
