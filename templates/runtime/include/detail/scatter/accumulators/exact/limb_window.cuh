// The range of a float's places that a block's sums cover.
//
// Ordinary terms span few places, so three limbs hold an f32's sum; a wider window takes more, and
// leaves room for fewer keys.
#pragma once

#include "../../../arithmetic/integers.cuh"
#include "../../../arithmetic/terms.cuh"
#include "../../tuning/kernels.cuh"
#include "../accumulator.cuh"

namespace cusmith::detail::scattering {

/// The places of some terms; empty at first.
struct span {
  CUSMITH_DEVICE bool empty() const { return lowest > highest; }
  CUSMITH_DEVICE void include(int place) {
    lowest = smaller(lowest, place);
    highest = larger(highest, place);
  }

  int lowest = 1 << 20;
  int highest = -1;
};

/// The largest of the whole warp's values, leaving out `dropped` of them if many aren't zero.
CUSMITH_DEVICE u32 trimmed_maximum(u32 value, u32 dropped) {
  if (count_lanes(ballot(whole_warp, value != 0)) < 4 * dropped) dropped = 0;
  for (;; --dropped) {
    const u32 top = reduce_lanes<integer<u32>::max>(value);
    if (dropped == 0) return top;
    if (this_lane() == first_lane(ballot(whole_warp, value == top))) value = 0;
  }
}

/// The whole block joins its threads' spans, but for the `dropped` warps that reach furthest at
/// each end. Two calls need a barrier between them.
template <class Count>
CUSMITH_DEVICE span join_spans(span mine, Count dropped) {
  __shared__ u32 ends[2][32];
  // Both ends become maxima, for which zero stands for none.
  const u32 low = trimmed_maximum(mine.empty() ? 0 : ~static_cast<u32>(mine.lowest), 0);
  const u32 high = trimmed_maximum(static_cast<u32>(mine.highest + 1), 0);
  if (this_lane() == 0) ends[0][threadIdx.x / 32] = low, ends[1][threadIdx.x / 32] = high;
  block::sync();
  const bool has_warp = this_lane() < blockDim.x / 32;
  const u32 lowest = trimmed_maximum(has_warp ? ends[0][this_lane()] : 0, dropped);
  const u32 highest = trimmed_maximum(has_warp ? ends[1][this_lane()] : 0, dropped);
  return highest == 0 ? span{} : span{static_cast<int>(~lowest), static_cast<int>(highest - 1)};
}

template <class Float>
struct limb_window {
  using format = term<Float>;
  static constexpr int fewest_limbs = format::parts + 2;

  limb_window() = default;
  /// For up to `terms` terms in a sum, with the places of `needed`.
  CUSMITH_DEVICE limb_window(span needed, u32 terms) {
    // Above a term's place are its digits, their growth and a sign; and the limbs that it reaches.
    const int growth = 64 - leading_zeros(terms);
    const int above = larger(format::precision + growth + 2, 32 * format::parts + 1);
    limbs = larger((needed.highest - needed.lowest + above + 31) / 32, fewest_limbs);
    const int surplus = 32 * limbs - above - (needed.highest - needed.lowest);
    base = larger(needed.lowest - surplus + surplus / 8, 0);
    limit = static_cast<u32>(smaller(32 * limbs - above, format::places - 1 - base));
  }

  CUSMITH_DEVICE static limb_window around(span sample, u32 terms) {
    if (sample.empty()) sample.include(format::point - format::mantissa);
    return {{larger(sample.lowest - places_below_sample, 0),
             smaller(sample.highest + places_above_sample, format::places - 1)},
            terms};
  }

  /// One that also holds `outliers`.
  CUSMITH_DEVICE limb_window widened(span outliers, u32 terms) const {
    outliers.include(base);
    outliers.include(base + static_cast<int>(limit));
    return {outliers, terms};
  }

  /// The place of the first limb's lowest bit, and how far above it a term's place may be.
  int base;
  u32 limit;
  int limbs;
};

}  // namespace cusmith::detail::scattering
