// The table is cut into buckets of rows and bands of columns, so that one of each fits shared
// memory. A job is a stretch of the updates that has those of one bucket, or some of them.
#pragma once

#include "../scan.cuh"
#include "../scratch.cuh"
#include "tuning.cuh"

namespace cusmith::detail::scattering::exact {

struct bucket_shape {
  /// Whether the table's rows are single elements. Other bands have several columns.
  CUSMITH_FUNCTION bool has_elements() const { return band == 1; }

  /// Of a bucket.
  u32 rows;
  u32 buckets;
  divider by_rows;
  /// Of the table, and of a band.
  u32 width;
  u32 band;
  u32 bands;
};

struct job {
  u32 bucket;
  u32 first;
  u32 end;
  /// The bucket's place among the totals; `nowhere` if this job has all its updates.
  u32 place;
};

/// Jobs on single elements start and end at multiples of this, so that they take whole batches.
inline constexpr u32 batch_grain = 256;

/// What the device decides. It starts as zeros, like the tallies after it.
struct job_board {
  u32 count;
  u32 taken;
  u32 heavy_count;
  /// The updates that are in the window.
  u32 listed;
  /// Each bucket's updates lie close together in the input, so they aren't sorted.
  u32 in_order;
  u32 seen_apart;
};

/// What counting finds out about a bucket.
struct tally {
  u32 count;
  /// The stretch of the input that has its updates; the start is kept as its complement.
  u32 not_first;
  u32 end;
};

/// The jobs of a pass. Without a board, each bucket has `parts` even stretches of all the updates.
struct job_list {
  /// The whole block gets its next job and band, or false. It ends with a barrier.
  CUSMITH_DEVICE bool take(job& taken, u32& band, bucket_shape shape, u32 updates,
                           bool is_first) const {
    __shared__ u32 next;
    if (board == nullptr) {
      const u32 rest = blockIdx.x / shape.buckets;
      const u32 length = static_cast<u32>(
          round_up(divide_up(updates, parts), shape.has_elements() ? batch_grain : 1));
      const u32 first = rest / shape.bands * length;
      const u32 bucket = blockIdx.x % shape.buckets;
      taken = {bucket, first, smaller(first + length, updates), all_heavy ? bucket : nowhere};
      band = rest % shape.bands;
      return is_first && first < updates;
    }
    if (threadIdx.x == 0) next = is_first ? blockIdx.x : gridDim.x + count_up(&board->taken, 1);
    block::sync();
    const u32 number = shuffle(whole_warp, next, 0);
    if (number / shape.bands >= board->count) return false;
    taken = jobs[number / shape.bands];
    band = number % shape.bands;
    return true;
  }

  CUSMITH_DEVICE tally* tallies() const { return reinterpret_cast<tally*>(board + 1); }

  job_board* board;
  job* jobs;
  /// The buckets that have several jobs.
  u32* heavy;
  /// Where each bucket's next update goes in the sorted list.
  u32* cursors;
  u32 parts;
  /// Every bucket has totals, in its own place.
  bool all_heavy;
  /// A bucket of more updates than this is heavy, and is cut into pieces of that many.
  u32 most_in_job;
  u32 piece;
  /// The first is raised so that no more buckets are heavy than have room among the totals.
  u32 most_heavy;
};

/// One block turns the tallies into jobs. Its shared memory has two words for each bucket.
template <int = 0>
__global__ __launch_bounds__(most_threads) void plan_kernel(job_list list, bucket_shape shape,
                                                            u32 updates) {
  auto* const starts = static_cast<u32*>(pinned_dynamic_memory());
  u32* const numbers = starts + shape.buckets;
  const u32 grain = shape.has_elements() ? batch_grain : 1;
  // In these units, all the buckets' stretches add up in 32 bits.
  const u32 stretch_unit = divide_up(updates, ~0U / 2 / shape.buckets);
  const auto for_each_bucket = [&](auto visit) {
    for (u32 b = threadIdx.x; b < shape.buckets; b += blockDim.x) visit(b, list.tallies()[b]);
    block::sync();
  };
  for_each_bucket([&](u32 b, tally own) {
    starts[b] = own.count;
    numbers[b] = own.end != 0 ? divide_up(own.end - ~own.not_first, stretch_unit) : 0;
  });
  const u32 listed = scan_in_place(starts, shape.buckets);
  const u64 stretches = u64{scan_in_place(numbers, shape.buckets)} * stretch_unit;
  const bool in_order =
      shape.has_elements() && list.board->seen_apart == 0 && stretches <= 2 * u64{updates};

  const auto whole = [&](u32 b, tally own) {
    const u32 first = in_order ? ~own.not_first : starts[b];
    const u32 end = in_order ? own.end : first + own.count;
    return job{b, first / grain * grain, end, list.all_heavy ? b : nowhere};
  };
  const u64 most_read = (in_order ? stretches : listed) + grain * shape.buckets;
  const u64 most_in_job = larger(most_read / (u64{list.most_heavy} + 1), list.most_in_job);
  const auto parts_of = [&](job all) {
    return all.end - all.first > most_in_job ? divide_up(all.end - all.first, list.piece) : 1;
  };
  // Jobs are numbered in the low 16 bits, and heavy buckets above them.
  for_each_bucket([&](u32 b, tally own) {
    const u32 parts = own.count != 0 ? parts_of(whole(b, own)) : 0;
    numbers[b] = parts + (parts > 1 && !list.all_heavy ? 0x10000 : 0);
    list.cursors[b] = starts[b];
  });
  const u32 all = scan_in_place(numbers, shape.buckets);
  for_each_bucket([&](u32 b, tally own) {
    if (own.count == 0) return;
    job each = whole(b, own);
    const u32 parts = parts_of(each);
    const u32 end = each.end;
    if (parts > 1 && !list.all_heavy) {
      each.place = numbers[b] >> 16;
      list.heavy[each.place] = b;
    }
    for (u32 part = 0; part < parts; ++part, each.first += list.piece) {
      each.end = part + 1 < parts ? each.first + list.piece : end;
      list.jobs[(numbers[b] & 0xFFFF) + part] = each;
    }
  });
  if (threadIdx.x == 0) *list.board = {all & 0xFFFF, 0, all >> 16, listed, in_order ? 1U : 0U, 0};
}

}  // namespace cusmith::detail::scattering::exact
