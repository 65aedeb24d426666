// A privatized histogram: a block's slots in shared memory, one or more for each key, and the loop
// that fills them.
//
// Updates that meet in a slot must try again, so a few heavy hitters could slow all. When that
// starts to happen, the block elects its busiest keys, and gives each a further slot for every
// lane.
#pragma once

#include "busy_key.cuh"
#include "deposit.cuh"
#include "scan.cuh"

namespace cusmith::detail {

/// The shared memory for the heavy hitters' slots, and how they are found.
inline constexpr u32 hitter_bytes = 16 << 10;
inline constexpr u32 batches_between_votes = 16;
inline constexpr u32 fewest_votes = 4;

/// How much shared memory a table of up to 2^16 keys takes.
struct table_footprint {
  CUSMITH_FUNCTION constexpr u32 bytes_for(u32 keys) const {
    return fixed_bytes + (keys * bits_per_key + 127) / 128 * 16;
  }
  CUSMITH_FUNCTION constexpr u32 keys_in(u32 bytes) const {
    return smaller((bytes - fixed_bytes) * 8 / bits_per_key, 0x10000 - most_threads) / 32 * 32;
  }

  u32 fixed_bytes;
  u32 bits_per_key;
};

/// `Rule` is as for deposit.cuh.
template <class Rule>
class slot_table {
  using word = typename Rule::partial;
  static constexpr u32 word_bytes = sizeof(word);
  /// The keys that may be elected. A key's hash names the one place that it can have among them.
  static constexpr u32 most_hitters =
      Rule::by_exchange ? hitter_bytes / 32 / word_bytes / 4 * 4 : 0;
  static constexpr u32 spare_slots = is_record<word> ? 0 : most_threads;

 public:
  CUSMITH_FUNCTION static constexpr table_footprint footprint() {
    return {(spare_slots + 32 * most_hitters) * word_bytes + most_hitters * 4, 8 * word_bytes};
  }

  /// The most copies that `bytes` hold.
  CUSMITH_DEVICE static u32 copies_in(u32 bytes, u32 keys) {
    return smaller(footprint().keys_in(bytes) / keys, most_threads);
  }

  /// `copies` is a power of two. From 32 copies on, each lane has a bank to itself.
  CUSMITH_DEVICE slot_table(void* memory, u32 keys, u32 copies = 1)
      : hitters_(static_cast<u32*>(memory)),
        slots_(reinterpret_cast<word*>(hitters_ + most_hitters)),
        count_(keys * copies),
        copies_(copies) {}

  /// A key's result, once `reduce` is over.
  CUSMITH_DEVICE word total(u32 key) const { return slots_[key * copies_]; }

  /// The whole block merges all the batches that `next(batch)` gives, and ends with its barrier.
  /// That is called by a whole warp, and gives false from the warp's last batch on. Keys beyond the
  /// table are ignored.
  template <int N, class Next>
  CUSMITH_DEVICE void reduce(Next next) {
    fill_shared(slots_, count_ + spare_slots, Rule::vacant());
    block::sync();
    [[maybe_unused]] bool crowded = false;
    // A batch of words comes with its repeats merged. One of records would take too many registers.
    [[maybe_unused]] busy_key<Rule> busy;
    for (u32 until_vote = 1;; --until_vote) {
      sync_lanes(whole_warp);
      batch<word, N> updates;
      const bool more = next(updates);
      if constexpr (is_record<word>) {
        const auto send = [this](batch<word, 1> one) {
          to_slots(one);
          deposit_batch<Rule>(slots_, count_, one);
        };
        more ? busy.absorb(updates, send) : busy.flush(send);
      }
      to_slots(updates);
      if (!more || (Rule::by_exchange && until_vote == 0)) {
        if (!any_in_block(more)) break;
        if constexpr (Rule::by_exchange) {
          if (4 * count_in_block(more && crowded) > blockDim.x) elect(updates, more);
        }
        until_vote = batches_between_votes;
      }
      if (!more) continue;
      if constexpr (Rule::by_exchange) {
        if (elected_) redirect_hitters(updates);
      }
      crowded = deposit_batch<Rule>(slots_, count_, updates);
    }
    if constexpr (Rule::by_exchange) {
      if (elected_) fold_hitters();
    }
    fold_copies();
  }

 private:
  template <int N>
  CUSMITH_DEVICE void to_slots(batch<word, N>& updates) const {
    CUSMITH_UNROLL
    for (u32& key : updates.keys) {
      key = key * copies_ + (threadIdx.x & (copies_ - 1));
      const u32 ignored = ignored_key<word>(count_);
      key = is_record<word> ? choose(key < count_, key, ignored) : smaller(key, ignored);
    }
  }

  /// Leaves each key's result in its first copy. A thread merges up to 32 slots, starting in a bank
  /// of its own, and then the lanes with one key merge theirs.
  CUSMITH_DEVICE void fold_copies() const {
    if (copies_ == 1) return;
    // Records take so long to merge that all threads had better share the work.
    const u32 shared_out = 1U << last_lane(larger(count_ / blockDim.x, copies_ / 32) | 1);
    const u32 run = smaller(copies_, is_record<word> ? smaller(shared_out, 32) : 32);
    const u32 skew = this_lane() * run / 32;
    CUSMITH_NO_UNROLL
    for (u32 start = 32 * this_warp() * run; start < count_; start += blockDim.x * run) {
      const u32 first = start + this_lane() * run;
      word merged = Rule::vacant();
      CUSMITH_NO_UNROLL
      for (u32 i = 0; i < run && first < count_; ++i)
        merged = Rule::merge(merged, slots_[first + (i ^ skew)]);
      merged = reduce_lanes<Rule::merge>(merged, copies_ / run);
      if (first < count_) slots_[first] = merged;
    }
    block::sync();
  }

  CUSMITH_DEVICE static u32 hash(u32 key, u32 range) {
    return key * 0x9E3779B1U / (~0U / range + 1);
  }

  CUSMITH_DEVICE u32 first_hitter_slot() const { return count_ + spare_slots; }

  template <int N>
  CUSMITH_DEVICE void redirect_hitters(batch<word, N>& updates) const {
    CUSMITH_UNROLL
    for (u32& key : updates.keys) {
      const u32 place = hash(key, most_hitters);
      if ((hitters_[place] & 0xFFFF) == key) key = first_hitter_slot() + this_lane() + 32 * place;
    }
  }

  /// Merges each heavy hitter's slots into its key's own. It is called after a barrier, and ends
  /// with one.
  CUSMITH_DEVICE void fold_hitters() const {
    CUSMITH_NO_UNROLL
    for (u32 place = this_warp(); place < most_hitters; place += blockDim.x / 32) {
      const word total =
          reduce_lanes<Rule::merge>(slots_[first_hitter_slot() + 32 * place + this_lane()]);
      word& own = slots_[hitters_[place] & 0xFFFF];
      if (this_lane() == 0 && total != Rule::vacant()) own = Rule::merge(own, total);
    }
    block::sync();
  }

  /// Counts the keys of one batch of each warp, in the memory of the hitters' slots. A place goes
  /// to the key that reached the highest count, which is kept above the key's 16 bits.
  template <int N>
  CUSMITH_DEVICE void elect(batch<word, N> sample, bool has_sample) {
    constexpr u32 tallies = 32 * most_hitters * word_bytes / sizeof(u32);
    if (elected_) fold_hitters();
    auto* const counts = reinterpret_cast<u32*>(slots_ + first_hitter_slot());
    fill_shared(counts, tallies, 0);
    fill_shared(hitters_, most_hitters, 0);
    block::sync();
    CUSMITH_NO_UNROLL
    for (int j = 0; j < N && has_sample; ++j) {
      const u32 key = sample.keys[0];
      const u32 count = key < count_ ? count_up(counts + hash(key, tallies), 1) : 0;
      if (count >= fewest_votes) raise_to(hitters_ + hash(key, most_hitters), count << 16 | key);
      advance(sample.keys);
    }
    block::sync();
    fill_shared(slots_ + first_hitter_slot(), 32 * most_hitters, Rule::vacant());
    block::sync();
    elected_ = true;
  }

  u32* hitters_;
  /// The keys' slots, a spare one for each thread, and those of the heavy hitters.
  word* slots_;
  /// All copies of all keys; a key's copies are adjacent.
  u32 count_;
  u32 copies_;
  bool elected_ = false;
};

}  // namespace cusmith::detail
