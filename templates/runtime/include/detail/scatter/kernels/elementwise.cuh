// The kernels that come before and after a reduction, in which threads work alone.
#pragma once

#include "../../platform/instructions/min_u64.cuh"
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
  if (row[0] != no_key) table[row[0] * pitch + (mine - update * width)] = value;
}

template <class Element>
__global__ void fill_kernel(Element* array, u64 count, Element value) {
  follow_previous_kernel();
  const u64 step = u64{gridDim.x} * blockDim.x;
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) array[i] = value;
}

/// The second half of scatter_arg: once the table is final, finds the first update that has each
/// value. `positions` starts as -1, which is the largest unsigned number.
template <class Format, class Pass>
__global__ void positions_kernel(const typename Format::bits* table, u64* positions, u64 pitch,
                                 Pass in) {
  follow_previous_kernel();
  constexpr u32 held = held_for_positions;
  const u32 first = blockIdx.x * held * simple_threads + threadIdx.x;
  u32 updates[held];
  u64 cells[held];
  typename Format::bits terms[held];
  typename Format::bits finals[held];
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    // A thread past the end takes the last element again, which changes nothing.
    const u32 element = smaller(first + j * simple_threads, in.elements() - 1);
    updates[j] = in.by_width(element);
    const u32 column = element - updates[j] * in.width;
    const u64 row = as_row(load_index(in.index, updates[j])) - in.index.first_row;
    cells[j] = row < in.index.rows ? row * pitch + column : ~u64{0};
    terms[j] = in.source.term(in.source.template load<1>(updates[j], column).elements[0]);
  }
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) finals[j] = cells[j] != ~u64{0} ? table[cells[j]] : 0;
  CUSMITH_UNROLL
  for (u32 j = 0; j < held; ++j) {
    const bool equal =
        terms[j] == finals[j] || (Format::is_nan(terms[j]) && Format::is_nan(finals[j]));
    if (cells[j] == ~u64{0} || !equal) continue;
    // Blocks start in order, so among many equal values a read rules out nearly all.
    const u64 mine = in.index.first_update + updates[j];
    if (mine < peek_word(positions + cells[j]))
      native<min_u64>(positions + cells[j], mine, on_device{});
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
