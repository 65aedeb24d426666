// One key that has much of a warp's updates. Each lane merges those in its registers for as long as
// that lasts, where they would all wait for one slot.
#pragma once

#include "../warp/scan.cuh"

namespace cusmith::detail {

/// So many lanes of a batch's first updates make their key the busy one.
inline constexpr u32 lanes_with_busy_key = 8;

/// The whole warp calls each member. `send(batch)` takes one update, or `no_key`, from each lane.
template <class Rule>
class busy_key {
  using partial = typename Rule::partial;

 public:
  /// Takes the busy key's updates out of the batch.
  template <int N, class Send>
  CUSMITH_DEVICE void absorb(batch<partial, N>& held, Send send) {
    const u32 first = held.keys[0];
    const u32 rival = shuffle(whole_warp, first, ++turn_ * 11);
    const u32 votes = count_lanes(ballot(whole_warp, both(first == rival, first != no_key)));
    if (votes >= lanes_with_busy_key &&
        votes > count_lanes(ballot(whole_warp, first == key_ && key_ != no_key))) {
      flush(send);
      key_ = rival;
    }
    if (key_ == no_key) return;
    CUSMITH_UNROLL
    for (int j = 0; j < N; ++j) {
      if (held.keys[j] == key_) total_ = Rule::merge(total_, held.values[j]);
      held.keys[j] = held.keys[j] == key_ ? no_key : held.keys[j];
    }
  }

  template <class Send>
  CUSMITH_DEVICE void flush(Send send) {
    if (key_ == no_key) return;
    CUSMITH_NO_UNROLL
    for (int step = 1; step < 32; step *= 2)
      total_ = Rule::merge(total_, shuffle_across(whole_warp, total_, step));
    // Warps send from different lanes, which may have different copies of a table.
    send(batch<partial, 1>{{this_lane() == threadIdx.x / 32 ? key_ : no_key}, {total_}});
    total_ = Rule::vacant();
    key_ = no_key;
  }

 private:
  u32 key_ = no_key;
  u32 turn_ = 0;
  partial total_ = Rule::vacant();
};

}  // namespace cusmith::detail
