// A block's slots in shared memory, one for each key, and the loop that fills them.
//
// Updates that meet in a slot must try again, so a few busy keys could slow all. When that starts
// to happen, the block elects its busiest keys, and gives each a further slot for every lane.
#pragma once

#include "deposit.cuh"
#include "scan.cuh"
#include "sending.cuh"

namespace cusmith::detail::scattering {

/// The keys that may be elected. A key's hash names the one seat that it can have.
CUSMITH_FUNCTION constexpr u32 seats_for(size_t partial_bytes) {
  return static_cast<u32>(seat_bytes / 32 / partial_bytes);
}

CUSMITH_FUNCTION constexpr size_t gatherer_bytes(size_t keys, size_t partial_bytes) {
  return (keys + spare_slots) * partial_bytes + seat_bytes + seats_for(partial_bytes) * sizeof(u32);
}

/// The most keys that `bytes` have room for. With the spare slots, they count in 16 bits.
inline u32 most_gathered(size_t bytes, size_t partial_bytes) {
  const size_t keys = (bytes - gatherer_bytes(0, partial_bytes)) / partial_bytes;
  return static_cast<u32>(smaller(keys, 0x10000 - spare_slots) / 32 * 32);
}

template <class P>
class gatherer {
  using partial = typename P::partial;
  static constexpr bool elects = is_same<typename P::keeper, by_exchange>;
  static constexpr u32 seats = seats_for(sizeof(partial));

 public:
  /// `copies` is a power of two. From 32 copies on, each lane has a bank to itself.
  CUSMITH_DEVICE gatherer(void* memory, u32 keys, u32 copies = 1)
      : winners_(static_cast<u32*>(memory)),
        slots_(reinterpret_cast<partial*>(winners_ + seats)),
        count_(keys * copies),
        copies_(copies) {}

  /// A key's result, once `gather` is over.
  CUSMITH_DEVICE partial total(u32 key) const { return slots_[key * copies_]; }

  /// The whole block merges all the batches that `next(batch)` gives, and ends with its barrier.
  /// That is called by a whole warp, and gives false from the warp's last batch on. Keys beyond the
  /// slots are ignored.
  template <int N, class Next>
  CUSMITH_DEVICE void gather(Next next) {
    fill_shared(slots_, count_ + spare_slots, P::vacant());
    block::sync();
    bool crowded = false;
    for (u32 until_vote = 1;; --until_vote) {
      sync_lanes(whole_warp);
      batch<partial, N> updates;
      const bool more = next(updates);
      CUSMITH_UNROLL
      for (u32& key : updates.keys)
        key = smaller(key * copies_ + (threadIdx.x & (copies_ - 1)), count_ + threadIdx.x);
      if (!more || (elects && until_vote == 0)) {
        if (!any_in_block(more)) break;
        if constexpr (elects) {
          if (4 * count_in_block(more && crowded) > blockDim.x) elect(updates, more);
        }
        until_vote = batches_between_votes;
      }
      if (!more) continue;
      if constexpr (elects) {
        // Long runs leave a warp a few updates, which needn't drag the ignored ones along.
        if (count_lanes(ballot(whole_warp, updates.keys[0] < count_)) <= 1) {
          CUSMITH_UNROLL
          for (int j = 0; j < N; ++j)
            updates.values[j] = updates.keys[j] < count_ ? updates.values[j] : P::vacant();
        } else {
          if (elected_) take_seats(updates);
          try_each<P>(slots_, updates);
        }
        crowded = deposit_rest<P>(slots_, updates);
      } else {
        try_each<P>(slots_, updates);
      }
    }
    if (elected_) empty_seats();
    fold_copies();
  }

  /// The whole block sends the results to `table`, which has an element for each key.
  CUSMITH_DEVICE void send(typename P::element* table) const {
    const u32 keys = count_ / copies_;
    // Blocks start at different keys, so that they seldom meet in the table.
    const u32 turn = keys / 32 * blockIdx.x / gridDim.x * 32;
    send_all<P>(table, keys, 32 * this_warp(), keys, blockDim.x, [&](u32 i) {
      const u32 key = i + turn < keys ? i + turn : i + turn - keys;
      return batch<partial, 1>{{key}, {total(key)}};
    });
  }

 private:
  /// Leaves each key's result in its first copy. A thread merges up to 32 slots, starting in a bank
  /// of its own, and then the lanes with one key merge theirs.
  CUSMITH_DEVICE void fold_copies() const {
    if (copies_ == 1) return;
    const u32 run = smaller(copies_, 32);
    const u32 skew = this_lane() * run / 32;
    CUSMITH_NO_UNROLL
    for (u32 start = 32 * this_warp() * run; start < count_; start += blockDim.x * run) {
      const u32 first = start + this_lane() * run;
      partial merged = P::vacant();
      CUSMITH_NO_UNROLL
      for (u32 i = 0; i < run && first < count_; ++i)
        merged = P::merge(merged, slots_[first + (i ^ skew)]);
      CUSMITH_NO_UNROLL
      for (u32 step = 1; step < copies_ / run; step *= 2) {
        merged = P::merge(merged, shuffle(whole_warp, merged, this_lane() ^ step));
      }
      if (first < count_) slots_[first] = merged;
    }
    block::sync();
  }

  CUSMITH_DEVICE static u32 hash(u32 key, u32 range) {
    return key * 0x9E3779B1U / (~0U / range + 1);
  }

  CUSMITH_DEVICE u32 first_seated() const { return count_ + spare_slots; }

  template <int N>
  CUSMITH_DEVICE void take_seats(batch<partial, N>& updates) const {
    CUSMITH_UNROLL
    for (u32& key : updates.keys) {
      const u32 seat = hash(key, seats);
      if ((winners_[seat] & 0xFFFF) == key) key = first_seated() + this_lane() + 32 * seat;
    }
  }

  /// Merges each seat's slots into its key's own. It is called after a barrier, and ends with one.
  CUSMITH_DEVICE void empty_seats() const {
    CUSMITH_NO_UNROLL
    for (u32 seat = this_warp(); seat < seats; seat += blockDim.x / 32) {
      const partial total = merge_warp<P>(slots_[first_seated() + 32 * seat + this_lane()]);
      partial& own = slots_[winners_[seat] & 0xFFFF];
      if (this_lane() == 0 && total != P::vacant()) own = P::merge(own, total);
    }
    block::sync();
  }

  /// Counts the keys of one batch of each warp, in the seats' memory. A seat goes to the key that
  /// reached the highest count, which is kept above its 16 bits.
  template <int N>
  CUSMITH_DEVICE void elect(batch<partial, N> sample, bool has_sample) {
    constexpr u32 tallies = seat_bytes / sizeof(u32);
    if (elected_) empty_seats();
    auto* const counts = reinterpret_cast<u32*>(slots_ + first_seated());
    fill_shared(counts, tallies, 0);
    fill_shared(winners_, seats, 0);
    block::sync();
    CUSMITH_NO_UNROLL
    for (int j = 0; j < N && has_sample; ++j) {
      const u32 key = sample.keys[0];
      const u32 count = key < count_ ? count_up(counts + hash(key, tallies), 1) : 0;
      if (count >= fewest_votes) raise_to(winners_ + hash(key, seats), count << 16 | key);
      advance(sample.keys);
    }
    block::sync();
    fill_shared(slots_ + first_seated(), 32 * seats, P::vacant());
    block::sync();
    elected_ = true;
  }

  u32* winners_;
  partial* slots_;
  /// All copies of all keys; a key's copies are adjacent.
  u32 count_;
  u32 copies_;
  bool elected_ = false;
};

}  // namespace cusmith::detail::scattering
