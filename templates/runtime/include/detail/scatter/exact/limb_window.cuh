// The stretch of a float's places that a block's sums cover.
//
// Ordinary terms span few places, so three limbs hold an f32's sum; a wider window takes more, and
// leaves room for fewer keys.
#pragma once

#include "../../arithmetic/terms.cuh"
#include "../scan.cuh"
#include "tuning.cuh"

namespace cusmith::detail::scattering::exact {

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

/// The whole block joins its threads' spans. It starts and ends with a barrier.
CUSMITH_DEVICE span join_spans(span mine) {
  __shared__ u32 ends[2];
  if (threadIdx.x < 2) ends[threadIdx.x] = 0;
  block::sync();
  if (!mine.empty()) {
    raise_to(ends, ~static_cast<u32>(mine.lowest));
    raise_to(ends + 1, static_cast<u32>(mine.highest));
  }
  block::sync();
  const span all =
      ends[0] == 0 ? span{} : span{static_cast<int>(~ends[0]), static_cast<int>(ends[1])};
  block::sync();
  return all;
}

template <class Float>
struct limb_window {
  using format = term<Float>;
  static constexpr int fewest_limbs = format::parts + 2;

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

}  // namespace cusmith::detail::scattering::exact
