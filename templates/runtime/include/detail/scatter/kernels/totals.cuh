// Clears totals in scratch, and turns them into results.
#pragma once

#include "../accumulators/accumulator.cuh"
#include "../tuning/kernels.cuh"

namespace cusmith::detail::scattering {
namespace {

/// It also clears the counts of a mean.
template <class Totals>
__global__ void clear_totals_kernel(Totals totals) {
  follow_previous_kernel();
  totals.clear(totals.cells_in_use());
  const u64 counts = u64{totals.slots} * totals.count_planes;
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < counts; i += gridDim.x * blockDim.x)
    totals.counts[i] = 0;
}

/// Slots are `pitch` elements apart in the table.
template <class A>
__global__ void finish_totals_kernel(output<typename A::element> to, u64 pitch) {
  constexpr u32 held = A::shares == sharing::dense_totals ? held_for_finishing : 1;
  follow_previous_kernel();
  const totals_table& totals = to.totals;
  const u64 size = to.size;
  const u32 cells = totals.cells_in_use();
  for (u32 first = blockIdx.x * blockDim.x * held + threadIdx.x; first < cells;
       first += gridDim.x * blockDim.x * held) {
    decltype(A::load_total(totals, 0)) sums[held];
    u64 counts[held] = {};
    u64 targets[held];
    typename A::element values[held];
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j) {
      const u32 cell = smaller(first + j * blockDim.x, cells - 1);
      const u32 slot = totals.by_slot_cells(cell);
      sums[j] = A::load_total(totals, cell);
      for (u64 plane = 0; A::counts_terms && plane < totals.count_planes; ++plane)
        counts[j] += totals.counts[plane * totals.slots + slot];
      const u32 owner = totals.owners != nullptr ? totals.owners[slot] : slot;
      targets[j] =
          first + j * blockDim.x < cells ? owner * pitch + (cell - slot * totals.slot_cells) : size;
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j) {
      if (A::counts_terms ? counts[j] == 0 : A::is_untouched(sums[j])) targets[j] = size;
      values[j] = targets[j] < size && to.includes_old ? to.table[targets[j]] : A::empty();
    }
    CUSMITH_UNROLL
    for (u32 j = 0; j < held; ++j) {
      if (targets[j] >= size) continue;
      A::finish(sums[j], counts[j], to.includes_old, values[j]);
      to.table[targets[j]] = values[j];
    }
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
