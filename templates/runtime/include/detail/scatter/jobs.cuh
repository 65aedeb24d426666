// How blocks share out the buckets of a partition, and read their updates back from scratch.
#pragma once

#include "partition.cuh"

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
  static constexpr int held = held_for_buckets<Partial>;
  static constexpr int groups = held / run_length;

  /// Adjacent tiles go to different warps, as a bucket's updates may all lie in a few.
  CUSMITH_DEVICE job_reader(const partition<Partial>& layout, job mine)
      : layout_(layout),
        bucket_(mine.bucket),
        step_(blockDim.x * mine.parts),
        tile_(mine.part + (this_warp() + this_lane() * (blockDim.x / 32)) * mine.parts) {
    look_ahead();
    more_ = find_batch();
  }

  /// The whole warp gets its next batch, or false.
  CUSMITH_DEVICE bool read(batch<Partial, held>& updates) {
    if (!more_) return false;
    static_assert(run_length * sizeof(u16) == sizeof(u64));
    using value_run = piece<Partial, run_length>;
    u64 offsets[groups];
    value_run values[groups];
    CUSMITH_UNROLL
    for (int k = 0; k < groups; ++k) {
      offsets[k] = *reinterpret_cast<const u64*>(layout_.offsets + runs_[k]);
      values[k] = *reinterpret_cast<const value_run*>(layout_.values + runs_[k]);
    }
    const u32 inside = inside_;
    more_ = find_batch();
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      const auto offset = static_cast<u16>(offsets[j / run_length] >> j % run_length * 16);
      updates.keys[j] = (inside >> j & 1) != 0 ? offset : nowhere;
      updates.values[j] = values[j / run_length].elements[j % run_length];
    }
    return true;
  }

 private:
  /// Finds the batch after this one, and starts to fetch it.
  CUSMITH_DEVICE bool find_batch() {
    while (done_ >= all_) {
      if (!any(whole_warp, tile_ < layout_.tiles)) return false;
      take_segments();
    }
    inside_ = 0;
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
      if (wanted < all_) inside_ |= (below_end & from_first) << k * run_length;
      runs_[k] = start;
      prefetch(layout_.offsets + start);
      prefetch(layout_.values + start);
    }
    done_ += 32 * groups;
    return true;
  }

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
  /// The next batch, if any: where its runs start, and a bit for each update inside its segment.
  bool more_ = false;
  u32 runs_[groups] = {};
  u32 inside_ = 0;
};

}  // namespace cusmith::detail::scattering
