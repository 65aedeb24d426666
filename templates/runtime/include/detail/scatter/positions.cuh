// The second half of scatter_arg: once `out` is final, finds the first update that has each value.
#pragma once

#include "../platform/instructions/min_u64.cuh"
#include "reading.cuh"
#include "variant.cuh"

namespace cusmith::detail::scattering {

/// `positions` starts as -1, which is the largest unsigned number.
template <class Format, class Pass>
__global__ void positions_kernel(const typename Format::bits* out, u64* positions, Pass in) {
  constexpr int held = held_for_positions;
  const u32 last = in.elements() - 1;
  const u32 first = blockIdx.x * held * positions_threads + threadIdx.x;
  u64 rows[held];
  typename Format::bits values[held];
  typename Format::bits finals[held];
  const auto update_of = [&](int j) {
    return in.by_width(smaller(first + j * positions_threads, last));
  };
  const auto column_of = [&](int j) {
    return smaller(first + j * positions_threads, last) - update_of(j) * in.width;
  };
  CUSMITH_UNROLL
  for (int j = 0; j < held; ++j) {
    rows[j] = load_row(in.index, update_of(j));
    values[j] = in.values[in.first_value + update_of(j) * in.pitch + column_of(j)];
  }
  CUSMITH_UNROLL
  for (int j = 0; j < held; ++j) {
    finals[j] = rows[j] < in.index.cells ? out[rows[j] * in.pitch + column_of(j)] : 0;
  }
  CUSMITH_UNROLL
  for (int j = 0; j < held; ++j) {
    const bool equal =
        values[j] == finals[j] || (Format::is_nan(values[j]) && Format::is_nan(finals[j]));
    if (rows[j] >= in.index.cells || !equal || first + j * positions_threads > last) continue;
    // Blocks start in order, so among many equal values a read rules out nearly all.
    u64* const position = positions + rows[j] * in.pitch + column_of(j);
    const u64 mine = in.index.start + update_of(j);
    if (mine < peek_word(position)) native<min_u64>(position, mine, reducing<device_t>{});
  }
}

template <class Format, class Request>
cudaError_t find_positions(const typename Format::bits* out, u64* positions, const Request& in,
                           const context& on) {
  const u64 most_updates = larger(on.tuned.most_in_pass / in.size.width, 1);
  return for_each_pass(in, {0, 0}, 1, most_updates, [&](auto each) {
    const u32 blocks = divide_up(each.elements(), positions_threads * held_for_positions);
    return on.launch(positions_kernel<Format, decltype(each)>, {blocks, positions_threads}, out,
                     positions, each);
  });
}

}  // namespace cusmith::detail::scattering
