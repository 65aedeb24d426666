// The kernels that come before and after a reduction, in which threads work alone.
#pragma once

#include "../accumulators/plain.cuh"
#include "../sources/updates.cuh"

namespace cusmith::detail::scattering {
namespace {

/// Stores `value` in each element that has an update, and checks the indices.
template <class Element, class Index>
__global__ void reset_kernel(Element* table, u64 pitch, pass_indices<Index> in, u32 width,
                             divider by_width, Element value) {
  follow_previous_kernel();
  const u32 mine = smaller(blockIdx.x * blockDim.x + threadIdx.x, in.count * width - 1);
  const u32 update = by_width(mine);
  u32 row[1];
  read_rows(in, update, 0, in.count, row);
  if (row[0] == no_key) return;
  Element& element = table[row[0] * pitch + (mine - update * width)];
  // Stores to one element take turns, where the multiprocessor's cache answers a load.
  if (in.count / 8 < in.rows || element != value) element = value;
}

template <class Element>
__global__ void fill_kernel(Element* array, u64 count, Element value) {
  follow_previous_kernel();
  const u64 step = u64{gridDim.x} * blockDim.x;
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) array[i] = value;
}

}  // namespace
}  // namespace cusmith::detail::scattering
