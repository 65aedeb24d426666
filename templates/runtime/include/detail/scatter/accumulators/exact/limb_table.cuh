// A block's exact sums in shared memory: for each key, a short superaccumulator of a few limbs of
// 32 bits.
#pragma once

#include "../../../platform/instructions/or_b32.cuh"
#include "../../../reducer/sums.cuh"
#include "limb_window.cuh"

namespace cusmith::detail::scattering {

/// A sum's marks are the `special` of its terms, and these.
inline constexpr u32 touched = 4;
inline constexpr u32 has_outlier = 8;

/// After the keys comes a spare one for each lane, which takes the terms that are to be ignored.
inline constexpr u32 spare_keys = 32;

/// The few terms that fall outside the window. If there are more, `count` passes the capacity.
template <class Bits>
struct alignas(16) outlier_list {
  static constexpr u32 capacity = 128;

  Bits terms[capacity];
  u16 keys[capacity];
  u32 count;
};

template <class Float>
class limb_table {
  using format = term<Float>;
  using bits = typename Float::bits;
  using list = outlier_list<bits>;

 public:
  /// Each key also has half a byte of marks.
  CUSMITH_FUNCTION static constexpr table_footprint footprint(int limbs) {
    const u32 bits_per_key = 32 * static_cast<u32>(limbs) + 4;
    return {static_cast<u32>(sizeof(list)) + spare_keys * bits_per_key / 8, bits_per_key};
  }

  CUSMITH_DEVICE limb_table(const block_job& job, limb_window<Float> window, u32 keys)
      : outliers_(static_cast<list*>(job.memory)),
        limbs_(reinterpret_cast<u32*>(outliers_ + 1)),
        window_(window),
        keys_(keys) {
    const auto padded = static_cast<u32>(round_up(keys, 32)) + spare_keys;
    // More slots than there are terms would only take time to clear.
    const u32 room =
        smaller(footprint(window.limbs).keys_in(job.bytes) + spare_keys, job.terms / 8);
    copies_ = power_of_two_up_to(smaller(room / padded, 32));
    stride_ = padded * copies_;
    marks_ = plane(window.limbs);
  }

  /// By the whole block; ends with its barrier.
  CUSMITH_DEVICE void clear() const {
    fill_shared(reinterpret_cast<chunk<16>*>(limbs_), static_cast<u32>(marks_ - limbs_) / 4,
                {{zero, zero, zero, zero}});
    fill_shared(marks_, stride_ / copies_ / 8, 0);
    if (threadIdx.x == 0) outliers_->count = 0;
    block::sync();
  }

  /// The whole warp adds its terms, but for those whose key is beyond the table. Those outside the
  /// window go to the list instead, and their places join `outside`.
  template <int N>
  CUSMITH_DEVICE void add(const batch<bits, N>& terms, span& outside) const {
    CUSMITH_UNROLL
    for (int first = 0; first < N; first += run_length) {
      // From here on, a key is the offset of the first limb that the term reaches.
      batch<packed, run_length> held = aligned(terms.keys + first, terms.values + first, outside);
      sync_lanes(whole_warp);
      if (copies_ < 32 && count_lanes(repeating_lanes(held.keys)) >= lanes_with_repeats) {
        merge_batch<merging>(held);
        CUSMITH_UNROLL
        for (u32& offset : held.keys)
          offset = offset != no_key ? offset : offset_of(keys_ + this_lane(), 0);
      }
      deposit(held);
    }
  }

  CUSMITH_DEVICE const list& outliers() const { return *outliers_; }

  /// The key's marks, once the terms are in and after a barrier. None, if it got no term.
  CUSMITH_DEVICE u32 marks(u32 key) const {
    u32 changed = 0;
    CUSMITH_NO_UNROLL
    for (int k = 0; k < window_.limbs; ++k) {
      for_each_copy(key, k, [&](u32 own) { changed |= own ^ zero; });
    }
    return marks_of(key, changed != 0);
  }

  /// Whether each key has one copy of the fewest limbs, which `read` takes.
  CUSMITH_DEVICE bool is_short() const {
    return copies_ == 1 && window_.limbs == window_.fewest_limbs;
  }

  /// Gives the key's marks.
  CUSMITH_DEVICE u32 read(u32 key, int (&limbs)[limb_window<Float>::fewest_limbs]) const {
    int changed = 0;
    CUSMITH_UNROLL
    for (int k = 0; k < window_.fewest_limbs; ++k) {
      limbs[k] = static_cast<int>(plane(k)[key] ^ zero);
      changed |= limbs[k];
    }
    return marks_of(key, changed != 0);
  }

  CUSMITH_DEVICE amount limb(u32 key, int k) const {
    amount total = 0;
    for_each_copy(key, k, [&](u32 own) { total += static_cast<int>(own ^ zero); });
    return total;
  }

 private:
  using parts = amounts<format::parts>;
  using packed = word_of<parts>;

  struct merging {
    CUSMITH_DEVICE static packed vacant() { return to_word(parts{}); }
    CUSMITH_DEVICE static packed merge(packed a, packed b) { return apply<parts::add>(a, b); }
  };

  /// Limbs start from the middle of their range, so that a change of sign carries nothing.
  static constexpr u32 zero = 1U << 31;

  CUSMITH_DEVICE u32* plane(int limb) const { return limbs_ + static_cast<u32>(limb) * stride_; }

  template <class Visit>
  CUSMITH_DEVICE void for_each_copy(u32 key, int k, Visit visit) const {
    const u32* const own = plane(k) + key * copies_;
    if (copies_ == 1) return visit(*own);
    CUSMITH_NO_UNROLL
    for (u32 copy = 0; copy < copies_; copy += 2) {
      const u32 skewed = copy ^ (key * copies_ / 32 % copies_);
      visit(own[skewed]);
      visit(own[skewed ^ 1]);
    }
  }

  CUSMITH_DEVICE u32 marks_of(u32 key, bool changed) const {
    return (marks_[key / 8] >> key % 8 * 4 & 0xF) | (changed ? touched : 0);
  }

  CUSMITH_DEVICE void mark(u32 key, u32 marks) const {
    native<or_b32>(marks_ + key / 8, marks << key % 8 * 4, reducing<block_t>{});
  }

  CUSMITH_DEVICE void list_outlier(u32 key, bits value) const {
    if (peek_word(&outliers_->count) > list::capacity) return;
    const u32 at = count_up(&outliers_->count, 1);
    if (at >= list::capacity) return;
    outliers_->terms[at] = value;
    outliers_->keys[at] = static_cast<u16>(key);
    mark(key, has_outlier);
  }

  CUSMITH_DEVICE u32 offset_of(u32 key, u32 limb) const {
    return (threadIdx.x & (copies_ - 1)) + key * copies_ + limb * stride_;
  }

  CUSMITH_DEVICE batch<packed, run_length> aligned(const u32* keys, const bits* values,
                                                   span& outside) const {
    format held[] = {format(values[0]), format(values[1]), format(values[2]), format(values[3])};
    const auto position = [&](const format& value) {
      return static_cast<u32>(value.place - window_.base);
    };
    const auto is_outside = [&](const format& value) {
      return (position(value) > window_.limit) & (value.digits != 0);
    };
    if (either(either(is_outside(held[0]), is_outside(held[1])),
               either(is_outside(held[2]), is_outside(held[3])))) {
      CUSMITH_UNROLL
      for (int j = 0; j < run_length; ++j) {
        if (!is_outside(held[j])) continue;
        held[j].digits = 0;
        if (keys[j] >= keys_) continue;
        if (held[j].place == format::places) {
          mark(keys[j], format::special_of(values[j]));
        } else {
          outside.include(held[j].place);
          list_outlier(keys[j], values[j]);
        }
      }
    }
    batch<packed, run_length> made;
    CUSMITH_UNROLL
    for (u32 j = 0; j < run_length; ++j) {
      // A zero goes where most terms do. Adjacent spare keys differ, so that they make no run.
      const u32 inside = smaller(position(held[j]), window_.limit);
      made.keys[j] = offset_of(smaller(keys[j], keys_ + (this_lane() ^ j % 2)), inside / 32);
      made.values[j] = to_word(held[j].at(static_cast<int>(inside)));
    }
    return made;
  }

  /// A key whose limbs end as they began needs a mark. The last change to the lowest limb that ever
  /// changed was some term's first change, so a term marks its key if that leaves a limb at zero.
  CUSMITH_DEVICE void deposit(const batch<packed, run_length>& held) const {
    int carries[run_length] = {};
    u32 changed_to[run_length] = {};
    bool changed[run_length] = {};
    CUSMITH_UNROLL
    for (int k = 0; k <= format::parts; ++k) {
      CUSMITH_UNROLL
      for (int j = 0; j < run_length; ++j) {
        const amount part =
            carries[j] +
            (k < format::parts ? same_bits<parts>(held.values[j]).each[k % format::parts] : 0);
        const amount sum =
            part + native<add_u32>(plane(k) + held.keys[j], static_cast<u32>(part), in_block{});
        changed_to[j] = changed[j] ? changed_to[j] : static_cast<u32>(sum);
        changed[j] |= static_cast<u32>(part) != 0;
        carries[j] = static_cast<int>(sum >> 32);
      }
    }
    bool unusual = false;
    CUSMITH_UNROLL
    for (int j = 0; j < run_length; ++j) unusual |= either(changed_to[j] == zero, carries[j] != 0);
    if (!unusual) return;

    CUSMITH_UNROLL
    for (int j = 0; j < run_length; ++j) {
      if (changed_to[j] == zero) mark(held.keys[j] % stride_ >> last_lane(copies_), touched);
      CUSMITH_NO_UNROLL
      for (u32* limb = plane(format::parts + 1) + held.keys[j]; carries[j] != 0 && limb < marks_;
           limb += stride_) {
        carries[j] = static_cast<int>(add_to_limb(limb, carries[j]));
      }
    }
  }

  using in_block = access<true, relaxed_t, block_t>;

  list* outliers_;
  u32* limbs_;
  u32* marks_;
  limb_window<Float> window_;
  u32 keys_;
  u32 copies_;
  /// From one limb of a key to its next.
  u32 stride_;
};

}  // namespace cusmith::detail::scattering
