// Comes before partitioning. Each block samples a section of the input, and may find a faster way
// for it:
//
//   local    Updates that are close together share sectors, so plain atomics are cheap. The next
//            kernel sends them.
//   skewed   A few heavy hitters have much of it. The block merges those in a large cache at once,
//            and sends the rest straight to the table.
#pragma once

#include "../../block/key_cache.cuh"
#include "../accumulators/plain.cuh"
#include "../sources/updates.cuh"
#include "../tuning/tuning.cuh"
#include "partition_layout.cuh"

namespace cusmith::detail::scattering {

/// The verdict on each section of `length` elements. Without `verdicts`, all are to be partitioned.
struct survey_results {
  CUSMITH_DEVICE verdict on(u32 element) const {
    return verdicts == nullptr ? verdict::partition : verdicts[by_length(element)];
  }

  /// The whole block asks whether any section has this verdict.
  CUSMITH_DEVICE bool any_is(verdict wanted) const {
    bool found = verdicts == nullptr && wanted == verdict::partition;
    for (u32 i = threadIdx.x; i < sections; i += blockDim.x) found |= verdicts[i] == wanted;
    return any_in_block(found);
  }

  verdict* verdicts = nullptr;
  u32 sections = 0;
  u32 length = 0;
  divider by_length;
};

/// What the host knows of the choice. Times are in picoseconds for the whole device.
struct survey_model {
  /// Of an update that is partitioned; of an atomic on a sector that is in the L2 cache; and of one
  /// on a sector anywhere in the table.
  float partition;
  float cached_sector;
  float any_sector;
  bool takes_skewed;
  verdict forced;
};

/// The `i`-th of some positions about `spacing` apart. An irregular spacing doesn't fall into step
/// with indices that have a period.
CUSMITH_DEVICE u32 spread_sample(u32 i, u32 spacing) {
  return i * spacing + static_cast<u32>(u64{i * i * 0x9E3779B1U} * spacing >> 32);
}

/// For the updates `[first, end)`, with `2 * slots` words of shared memory that it leaves dirty. It
/// ends with the block's barrier.
template <class Element, class Pass>
CUSMITH_DEVICE verdict judge(const Pass& in, u32 first, u32 end, u32* memory, u32 slots,
                             survey_model model) {
  constexpr u32 in_sector = 32 / sizeof(Element);
  const auto row_at = [&](u32 update) { return static_cast<u32>(load_index(in.index, update)); };
  const auto sector_of = [&](u32 row) { return row * in.width / in_sector; };
  // Each warp samples a run of the section, and each thread one update of the whole input.
  const u32 in_run = row_at(
      smaller(first + spread_sample(this_warp(), (end - first) / 32) + this_lane(), end - 1));
  const u32 far = row_at(spread_sample(threadIdx.x, in.index.count / blockDim.x));
  const u32 each = smaller(slots, 4 * blockDim.x);
  fill_shared(memory, 2 * each, no_key);
  const auto first_with = [](u32 key) { return first_lane(matching_lanes(whole_warp, key)); };
  const auto count_distinct = [&](u32 key) {
    return count_in_block(first_with(key) == this_lane());
  };
  // A warp's atomic makes one request for each sector.
  const u32 requests = count_distinct(sector_of(in_run));
  // A heavy hitter is a row that comes again in another run. One lane of each run asks for all.
  const u32 asker = first_with(in_run);
  const u32 seen = asker == this_lane() && key_cache{memory, each}.sees_again(in_run) ? 1 : 0;
  const u32 hitter_percent =
      100 * count_in_block(shuffle(whole_warp, seen, asker) != 0) / blockDim.x;
  // By the birthday problem, three repeats among 1,024 mean a working set of a few megabytes.
  const bool stays_cached =
      count_in_block(key_cache{memory + each, each}.sees_again(sector_of(far))) >= 3;
  // Keys a multiple of 16 apart meet in the banks of shared memory, which slows a bucket's block.
  const u32 step = in_run - shuffle(whole_warp, in_run, this_lane() - 1);
  const bool strided = 2 * count_in_block(step != 0 && step * in.width % 16 == 0) > blockDim.x;
  // Where a warp's updates fall into a few regions of 4 KiB, its neighbours have brought those in.
  const bool nearby = 3 * count_distinct(sector_of(in_run) / 128) < blockDim.x;
  const bool sorted = 2 * count_in_block(step == 0) > blockDim.x;

  if (model.forced != verdict::automatic) return model.forced;
  // Partitioning has a quicker way with long runs of one key.
  if (sorted) return verdict::partition;
  if (hitter_percent >= skewed_percent && model.takes_skewed) return verdict::skewed;
  // Plain atomics on one row wait for each other.
  if (hitter_percent >= contended_percent) return verdict::partition;
  const float sectors = static_cast<float>(requests) / static_cast<float>(blockDim.x);
  const float atomics = sectors * (stays_cached || nearby ? model.cached_sector : model.any_sector);
  // Updates that share sectors often share keys too, and so meet in a bucket's slots.
  return atomics < model.partition * (strided || sectors < 0.6F ? 3 : 1) ? verdict::local
                                                                         : verdict::partition;
}

/// Turns each key into its slot; or, if another key has that, sends the update and ignores it.
template <class A, int N>
CUSMITH_DEVICE void send_misses(typename A::element* table, u32 size, key_cache cache,
                                batch<typename A::partial, N>& held) {
  u32 owners[N];
  bool unowned = false;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    owners[j] = cache.owner_for(held.keys[j]);
    unowned |= owners[j] == no_key;
  }
  if (any(whole_warp, unowned)) {
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      if (owners[j] == no_key) owners[j] = cache.claim(held.keys[j]);
    }
  }
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) {
    const u32 key = held.keys[j];
    if (both(key != no_key, key != owners[j])) A::send_one(table, size, key, held.values[j]);
    held.keys[j] = both(key != no_key, key == owners[j]) ? cache.slot_of(key) : no_key;
  }
  sync_lanes(whole_warp);
}

namespace {

/// It also clears the partition's counters.
template <class A, class Pass>
__global__ __launch_bounds__(most_threads) void survey_kernel(output<typename A::element> to,
                                                              Pass in, partition_layout layout,
                                                              survey_results survey,
                                                              survey_model model, u32 slots) {
  using partial = typename A::partial;
  constexpr int held = held_for_privatized<partial>;
  follow_previous_kernel();
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < layout.counters();
       i += gridDim.x * blockDim.x)
    layout.sizes[i] = 0;
  const u32 first = blockIdx.x * survey.length;
  const u32 end = smaller(first + survey.length, in.elements());
  const key_cache cache{static_cast<u32*>(pinned_dynamic_memory()), slots};
  const verdict found = judge<typename A::element>(in, in.by_width(first), in.by_width(end - 1) + 1,
                                                   cache.owners, slots, model);
  if (threadIdx.x == 0) survey.verdicts[blockIdx.x] = found;
  if (found != verdict::skewed) return;

  fill_shared(cache.owners, slots, no_key);
  slot_table<A> hitters(cache.owners + slots, slots);
  u32 start = first + this_warp() * (32 * held);
  hitters.template reduce<held>([&](batch<partial, held>& updates) {
    if (start >= end) return false;
    updates = read_batch<A, held>(in, start);
    start += blockDim.x * held;
    A::merge_repeats(updates);
    send_misses<A>(to.table, in.keys(), cache, updates);
    return true;
  });
  CUSMITH_NO_UNROLL
  for (u32 slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    if (both(cache.owners[slot] != no_key, hitters.total(slot) != A::vacant()))
      A::send_one(to.table, in.keys(), cache.owners[slot], hitters.total(slot));
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
