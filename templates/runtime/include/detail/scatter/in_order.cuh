// Lets a warp skip partitioning while its keys run through the table in order.
#pragma once

#include "condense.cuh"
#include "scan.cuh"
#include "sending.cuh"

namespace cusmith::detail::scattering {

/// Tells when a warp's keys run through the table in order. The table's own atomics are then faster
/// than partitioning, unless the same keys keep coming back.
class order_watch {
 public:
  template <class Partial, int N>
  CUSMITH_DEVICE bool in_order(const batch<Partial, N>& held) {
    const u32 key = held.keys[0];
    if (any(whole_warp, (key == earlier_) & (key != nowhere))) wary_ = wary_tiles;
    earlier_ = key;
    if (wary_ == 0) return keys_rise(held);
    --wary_;
    return false;
  }

 private:
  u32 earlier_ = nowhere;
  u32 wary_ = 0;
};

/// The whole warp sends its batches to the table. They pass through room for `32 * N` in shared
/// memory, so that adjacent lanes send adjacent updates.
template <class P, class Partial, int N>
CUSMITH_DEVICE void send_in_order(typename P::element* table, u32 size,
                                  const batch<Partial, N>& held, u32* keys, Partial* values) {
  // Each group's count has a byte of its own, so that one scan serves them all.
  static_assert(N <= 4 * run_length && 32 * run_length < 256);
  u32 mine = 0;
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) mine += held.keys[j] != nowhere ? 1U << j / run_length * 8 : 0;
  const u32 up_to_mine = warp_prefix(mine);
  const u32 all = shuffle(whole_warp, up_to_mine, 31);
  u32 count = 0;
  CUSMITH_UNROLL
  for (int first = 0; first < N; first += run_length) {
    u32 at = count + ((up_to_mine - mine) >> first / run_length * 8 & 0xFF);
    count += all >> first / run_length * 8 & 0xFF;
    CUSMITH_UNROLL
    for (int j = first; j < first + run_length; ++j) {
      if (held.keys[j] == nowhere) continue;
      keys[at] = held.keys[j];
      values[at++] = held.values[j];
    }
  }
  sync_lanes(whole_warp);
  send_all<P>(table, size, 0, count, 32, [=](u32 i) {
    return batch<Partial, 1>{{keys[i]}, {values[i]}};
  });
}

}  // namespace cusmith::detail::scattering
