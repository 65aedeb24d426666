// The method for few updates, or a table much larger than they are. Each goes straight to the
// table, unless its block has seen its key before: such keys get a slot in a small cache.
#pragma once

#include "../reducer/key_cache.cuh"
#include "deposit.cuh"
#include "scan.cuh"

namespace cusmith::detail::scattering {

template <class P>
class repeat_cache {
  using partial = typename P::partial;

 public:
  static constexpr size_t bytes =
      cache_slots * (sizeof(partial) + sizeof(u32)) + remembered_keys * sizeof(u32);

  /// The whole block calls this, and must pass a barrier before it uses the cache. One that isn't
  /// `in_use` only merges lanes.
  CUSMITH_DEVICE repeat_cache(typename P::element* table, u32 size, bool in_use)
      : in_use_(in_use),
        table_(table),
        size_(size),
        slots_(static_cast<partial*>(pinned_dynamic_memory())),
        cache_{reinterpret_cast<u32*>(slots_ + cache_slots), cache_slots},
        seen_{cache_.owners + cache_slots, remembered_keys} {
    if (!in_use) return;
    fill_shared(slots_, cache_slots, P::vacant());
    fill_shared(reinterpret_cast<two<u64>*>(cache_.owners), (cache_slots + remembered_keys) / 4,
                {~u64{0}, ~u64{0}});
  }

  /// Called by the whole warp.
  template <int N>
  CUSMITH_DEVICE void update(batch<partial, N> held) const {
    u32 repeats = 0;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) repeats |= in_use_ && seen_.sees_again(held.keys[j]) ? 1U << j : 0;
    const bool some_repeat = !in_use_ || any(whole_warp, repeats != 0);
    CUSMITH_NO_UNROLL
    for (int j = 0; j < N; ++j) {
      const u32 key = held.keys[0];
      partial value = held.values[0];
      bool sends = key != nowhere;
      if (some_repeat) sends = gather(key, value, (repeats >> j & 1) != 0);
      if (sends) P::send(table_, size_, key, value);
      advance(held.keys);
      advance(held.values);
      sync_lanes(whole_warp);
    }
  }

  /// Called by the whole block.
  CUSMITH_DEVICE void flush() const {
    if (!in_use_) return;
    block::sync();
    CUSMITH_NO_UNROLL
    for (u32 slot = threadIdx.x; slot < cache_slots; slot += blockDim.x) {
      if (slots_[slot] != P::vacant()) P::send(table_, size_, cache_.owners[slot], slots_[slot]);
    }
  }

 private:
  /// The whole warp merges what it can, among its lanes and into the cache. Gives whether this lane
  /// must still send `value`.
  CUSMITH_DEVICE bool gather(u32 key, partial& value, bool repeats) const {
    if (repeats) cache_.take(key);
    sync_lanes(whole_warp);
    const bool leads = merge_lanes<P::merge>(whole_warp, table_ + key, value) && key != nowhere;
    if (!leads || !in_use_ || cache_.owner_for(key) != key) return leads;
    batch<partial, 1> one{{cache_.slot_of(key)}, {value}};
    do {
      try_each<P>(slots_, one);
    } while (is_same<typename P::keeper, by_exchange> && one.values[0] != P::vacant());
    return false;
  }

  bool in_use_;
  typename P::element* table_;
  u32 size_;
  partial* slots_;
  key_cache cache_;
  key_cache seen_;
};

/// Adjacent lanes take adjacent updates, so that the table sees any order that they have.
template <class P, class Pass>
__global__ __launch_bounds__(cached_threads) void cached_kernel(typename P::element* table, Pass in,
                                                                bool caches) {
  constexpr int held = held_for_cached;
  const repeat_cache<P> cache(table, in.keys(), caches);
  u32 start = (blockIdx.x * cached_threads + 32 * this_warp()) * held;
  for (bool is_first = true; is_first || start < in.elements(); is_first = false) {
    const auto updates = lifted<P>(read_batch<typename P::operand, held, 1>(in, start));
    if (is_first) block::sync();
    cache.update(updates);
    start += gridDim.x * cached_threads * held;
  }
  cache.flush();
}

template <class P, class Pass>
cudaError_t run_cached(typename P::element* table, const Pass& in, const context& on) {
  const u32 blocks = on.blocks_for(in.elements(), cached_threads * held_for_cached,
                                   on.tuned.cached_blocks_per_multiprocessor);
  return on.launch(cached_kernel<P, Pass>, {blocks, cached_threads, repeat_cache<P>::bytes}, table,
                   in, in.elements() >= on.tuned.fewest_for_cache);
}

}  // namespace cusmith::detail::scattering
