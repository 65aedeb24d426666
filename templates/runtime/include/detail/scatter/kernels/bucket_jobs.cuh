// How blocks share out the buckets of a partition, and read their updates back from scratch.
#pragma once

#include "partition_layout.cuh"

namespace cusmith::detail::scattering {

/// Of one bucket, the tiles `part`, `part + parts` and so on. A bucket with more than its share of
/// the updates is split into several parts, and `slot` is then its first slot of totals.
struct bucket_job {
  u32 bucket;
  u32 part;
  u32 parts;
  u32 slot;
};

/// What has a slot of totals, where a bucket is split.
enum class slot_for { bucket, job };

/// Numbers the jobs, alike in every block, and hands each to the first block that asks.
class job_list {
 public:
  /// The whole block calls this, with shared memory for `buckets + 1` words. The jobs are for
  /// `blocks` blocks, and take at most `most_slots`.
  CUSMITH_DEVICE job_list(const partition_layout& layout, u32 blocks, u32 most_slots, u32* before,
                          slot_for each = slot_for::bucket)
      : next_(layout.jobs_taken()), before_(before), buckets_(layout.buckets) {
    u32 mine = 0;
    for (u32 b = threadIdx.x; b < buckets_; b += blockDim.x) mine += layout.sizes[b];
    const u32 updates = scan_threads(mine).total;
    if (updates == 0) return;
    const bool by_job = each == slot_for::job;
    // The jobs of a split bucket have over half the quota on average.
    const u32 unsplit =
        larger((updates / (most_slots + 1) + 1) * (by_job ? 2 : 1), layout.least_in_job);
    const u32 least = by_job ? unsplit : layout.least_in_job;
    // One job for each block if that suffices; else smaller ones, which even out better.
    u32 quota = larger(updates / blocks + updates / blocks / 8, least);
    CUSMITH_NO_UNROLL
    for (u32 round = 0; round < 2 && (round == 0 || jobs() > blocks); ++round) {
      for (u32 b = threadIdx.x; b <= buckets_; b += blockDim.x) {
        const u32 size = b < buckets_ ? layout.sizes[b] : 0;
        const u32 parts = size > unsplit ? divide_up(size, quota) : smaller(size, 1);
        before[b] = parts + (parts > 1 ? one_slot * (by_job ? parts : 1) : 0);
      }
      block::sync();
      total_ = scan_in_place(before, buckets_ + 1);
      quota = larger(quota / 2, least);
    }
  }

  CUSMITH_DEVICE u32 jobs() const { return total_ % one_slot; }
  CUSMITH_DEVICE u32 slots() const { return total_ / one_slot; }

  CUSMITH_DEVICE bucket_job first_of(u32 bucket) const {
    return {bucket, 0, (before_[bucket + 1] - before_[bucket]) % one_slot,
            before_[bucket] / one_slot};
  }

  /// The whole block gets its next job, or false. It has a barrier.
  CUSMITH_DEVICE bool take(bucket_job& taken, bool is_first) const {
    __shared__ u32 number;
    if (threadIdx.x == 0) number = is_first ? blockIdx.x : gridDim.x + count_up(next_, 1);
    block::sync();
    const u32 mine = shuffle(whole_warp, number, 0);
    if (mine >= jobs()) return false;
    u32 bucket = 0;
    for (u32 end = buckets_; end - bucket > 1;) {
      const u32 middle = (bucket + end) / 2;
      (before_[middle] % one_slot <= mine ? bucket : end) = middle;
    }
    taken = first_of(bucket);
    taken.part = mine - before_[bucket] % one_slot;
    return true;
  }

 private:
  /// One scan counts jobs in the low half of a word, and slots in the high half.
  static constexpr u32 one_slot = 1 << 16;

  u32* next_;
  u32* before_;
  u32 buckets_;
  u32 total_ = 0;
};

/// A warp's part of a job's updates, batch by batch. Each lane looks up the bucket's segment of
/// one tile. Segments may have any length, so the lanes then share out all their aligned runs
/// afresh.
template <class Partial, int Held = held_for_buckets<Partial>>
class segment_reader {
 public:
  static constexpr int held = Held;
  static constexpr u32 groups = held / run_length;

  /// Adjacent tiles go to different warps. If the bucket's updates all lie in a few tiles, several
  /// warps share each, and take its batches in turn.
  CUSMITH_DEVICE segment_reader(const partition_layout& layout, bucket_job mine)
      : layout_(layout), tiles_(layout.end_tiles()[mine.bucket]), bucket_(mine.bucket) {
    const u32 first_tile = ~layout.inverted_first_tiles()[mine.bucket];
    const u32 warps = blockDim.x / 32;
    sharers_ = power_of_two_up_to(smaller(4 * warps * mine.parts / (tiles_ - first_tile), warps));
    const u32 teams = warps / sharers_;
    step_ = 32 * teams * mine.parts;
    tile_ = first_tile + mine.part + (this_warp() / sharers_ + this_lane() * teams) * mine.parts;
    look_ahead();
    more_ = find_batch();
  }

  /// The whole warp gets its next batch, or false.
  CUSMITH_DEVICE bool read(batch<Partial, held>& updates) {
    if (!more_) return false;
    static_assert(run_length * sizeof(u16) == sizeof(u64));
    using value_run = packet<Partial, run_length>;
    u64 offsets[groups];
    value_run values[groups];
    CUSMITH_UNROLL
    for (u32 k = 0; k < groups; ++k) {
      offsets[k] = *reinterpret_cast<const u64*>(layout_.offsets + runs_[k]);
      values[k] = *reinterpret_cast<const value_run*>(all_values() + runs_[k]);
    }
    const u32 inside = inside_;
    more_ = find_batch();
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      const auto offset = static_cast<u16>(offsets[j / run_length] >> j % run_length * 16);
      updates.keys[j] = (inside >> j & 1) != 0 ? offset : no_key;
      updates.values[j] = values[j / run_length].elements[j % run_length];
    }
    return true;
  }

 private:
  CUSMITH_DEVICE const Partial* all_values() const {
    return static_cast<const Partial*>(layout_.values);
  }

  /// Finds the batch after this one, and starts to fetch it.
  CUSMITH_DEVICE bool find_batch() {
    while (done_ >= all_) {
      if (!any(whole_warp, tile_ < tiles_)) return false;
      take_segments();
    }
    inside_ = 0;
    CUSMITH_UNROLL
    for (u32 k = 0; k < groups; ++k) {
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
      prefetch(all_values() + start);
    }
    done_ += 32 * groups * sharers_;
    return true;
  }

  CUSMITH_DEVICE void look_ahead() {
    const u16* const starts = layout_.starts + size_t{tile_} * (layout_.buckets + 1) + bucket_;
    next_first_ = tile_ < tiles_ ? starts[0] : 0;
    next_end_ = tile_ < tiles_ ? starts[1] : 0;
  }

  CUSMITH_DEVICE void take_segments() {
    first_ = tile_ * layout_.tile_size + next_first_;
    end_ = tile_ * layout_.tile_size + next_end_;
    const u32 runs = first_ == end_ ? 0 : (end_ - 1) / run_length - first_ / run_length + 1;
    before_ = inclusive_sum(runs) - runs;
    all_ = shuffle(whole_warp, before_ + runs, 31);
    done_ = 32 * groups * (threadIdx.x / 32 & (sharers_ - 1));
    tile_ += step_;
    look_ahead();
  }

  const partition_layout& layout_;
  /// The end of the bucket's tiles.
  u32 tiles_;
  u32 bucket_;
  u32 sharers_;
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
