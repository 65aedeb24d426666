// Where the sums of a job go. A job that saw all of an element's terms rounds them into `out`.
// Any other adds its sums to totals in scratch, which a later kernel rounds.
#pragma once

#include "../../platform/instructions/add_u64.cuh"
#include "../../platform/instructions/or_b64.cuh"
#include "jobs.cuh"
#include "limb_table.cuh"

namespace cusmith::detail::scattering::exact {

inline constexpr u64 no_row = ~u64{0};

/// The rows of a window, in `out`.
template <class Bits>
struct destination {
  /// Null for a row beyond the window, or one that stands for none.
  CUSMITH_DEVICE Bits* element(u32 row, u32 column) const {
    if (row >= range.rows) return nullptr;
    const u64 own = renumbered != nullptr ? renumbered[range.first + row] : range.first + row;
    return own != no_row ? out + own * pitch + column : nullptr;
  }

  Bits* out;
  u64 pitch;
  window range;
  /// Null, or the row of `out` that each row stands for.
  const u64* renumbered;
};

/// Limbs of 64 bits for all of a float's places, and then the marks. Each has a plane of its own,
/// so that adjacent lanes update adjacent words. A job adds a digit or two to a limb, so none
/// overflows.
template <class Float>
struct totals {
  static constexpr int limbs = (term<Float>::places + term<Float>::precision + 31) / 32 + 1;
  static constexpr u64 cell_bytes = (limbs + 1) * sizeof(u64);

  CUSMITH_DEVICE u64* word(u64 cell, int k) const { return words + k * cells + cell; }

  /// Adds the `count` limbs that `limb(i)` gives, of which the first has the place `base`.
  template <class Limb>
  CUSMITH_DEVICE void add(u64 cell, Limb limb, int count, int base, u32 marks) const {
    amount carry = 0;
    amount shifted = 0;
    CUSMITH_NO_UNROLL
    for (int i = 0; i < count || carry != 0 || shifted != 0; ++i) {
      amount digit = carry + (i < count ? limb(i) : 0);
      carry = carry_out(digit);
      digit = shifted_up(digit, base % 32) + shifted;
      shifted = carry_out(digit);
      if (digit != 0)
        native<add_u64>(word(cell, base / 32 + i), static_cast<u64>(digit), on_device{});
    }
    native<or_b64>(word(cell, limbs), marks, on_device{});
  }

  u64* words;
  u64 cells;
};

/// The buckets whose totals are in use: `*count` of them, or without a `list`, all.
struct heavy_buckets {
  CUSMITH_DEVICE u64 cells(u64 all) const {
    return list != nullptr ? u64{*count} * rows * width : all;
  }

  /// The row of the window that a row of the totals stands for.
  CUSMITH_DEVICE u32 row_of(u32 row) const {
    return list != nullptr ? list[row / rows] * rows + row % rows : row;
  }

  const u32* count;
  const u32* list;
  /// Of a bucket.
  u32 rows;
  u32 width;
};

/// By the whole grid.
template <class Float>
CUSMITH_DEVICE void clear_totals(totals<Float> sums, heavy_buckets heavy) {
  const u64 cells = heavy.cells(sums.cells);
  for (u64 cell = blockIdx.x * blockDim.x + threadIdx.x; cell < cells;
       cell += gridDim.x * blockDim.x) {
    for (int k = 0; k <= sums.limbs; ++k) *sums.word(cell, k) = 0;
  }
}

template <class Float>
__global__ void round_totals_kernel(destination<typename Float::bits> to, totals<Float> sums,
                                    heavy_buckets heavy) {
  const auto cells = static_cast<u32>(heavy.cells(sums.cells));
  for (u32 cell = blockIdx.x * blockDim.x + threadIdx.x; cell < cells;
       cell += gridDim.x * blockDim.x) {
    const auto marks = static_cast<u32>(*sums.word(cell, sums.limbs));
    if (marks == 0) continue;
    // One pass with all its loads in flight finds the few limbs that matter.
    span used;
    CUSMITH_UNROLL
    for (int k = 0; k < sums.limbs; ++k) {
      if (*sums.word(cell, k) != 0) used.include(k);
    }
    if (used.empty()) used.include(0);
    auto* const element = to.element(heavy.row_of(cell / heavy.width), cell % heavy.width);
    const auto limb = [&](int i) { return static_cast<amount>(*sums.word(cell, used.lowest + i)); };
    *element = round_sum<Float>(limb, used.highest - used.lowest + 1, 32 * used.lowest,
                                marks & both_infinities, *element);
  }
}

template <class Float>
cudaError_t round_totals(destination<typename Float::bits> to, totals<Float> sums,
                         heavy_buckets heavy, const context& on) {
  if (sums.cells == 0) return cudaSuccess;
  return on.launch(round_totals_kernel<Float>, {on.blocks_for(sums.cells, 128, 16), 128}, to, sums,
                   heavy);
}

}  // namespace cusmith::detail::scattering::exact
