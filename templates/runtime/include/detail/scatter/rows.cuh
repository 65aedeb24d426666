// The method for wide rows. A block groups a chunk of the updates by row. Then crews of threads
// walk through the groups, merge each in registers, and update the table once for it.
#pragma once

#include "row_walker.cuh"

namespace cusmith::detail::scattering {

/// The whole block leaves its chunk in `grouped`, and gives how many updates that has. Equal rows
/// are adjacent, unless another row falls into their bin.
template <class Index>
CUSMITH_DEVICE u32 group_by_row(const pass_indices<Index>& in, const ordering& order,
                                rows_layout layout, row_update* grouped, u32* starts) {
  const u32 count = order.updates != nullptr ? *order.count() : in.count;
  const u32 first = blockIdx.x * layout.chunk;
  if (first >= count) return 0;
  const u32 end = smaller(first + layout.chunk, count);
  u32 rows[rows_per_thread];
  u32 numbers[rows_per_thread];
  if (order.updates == nullptr) read_rows(in, first + threadIdx.x, row_threads, end, rows);
  CUSMITH_UNROLL
  for (u32 j = 0; j < rows_per_thread; ++j) {
    numbers[j] = first + threadIdx.x + j * row_threads;
    if (order.updates == nullptr) continue;
    const row_update update = numbers[j] < end ? order.updates[numbers[j]] : row_update{nowhere, 0};
    rows[j] = update.row;
    numbers[j] = update.number;
  }
  fill_shared(starts, layout.bins, 0);
  block::sync();

  // Nearby rows get different bins, and so do most rows that are a power of two apart.
  const auto bin_of = [=](u32 row) {
    return row == nowhere ? nowhere : (row + ((row >> 12) * 0x9E3779B1U >> 20)) & (layout.bins - 1);
  };
  u32 ranks[rows_per_thread];
  CUSMITH_UNROLL
  for (u32 j = 0; j < rows_per_thread; ++j) ranks[j] = take_number(starts, bin_of(rows[j]));
  block::sync();
  const u32 kept = scan_in_place(starts, layout.bins);
  CUSMITH_UNROLL
  for (u32 j = 0; j < rows_per_thread; ++j) {
    if (rows[j] != nowhere) grouped[starts[bin_of(rows[j])] + ranks[j]] = {rows[j], numbers[j]};
  }
  block::sync();
  return kept;
}

template <class P, class Pass, u32 Length>
__global__ __launch_bounds__(row_threads, 4) void rows_kernel(typename P::element* table, Pass in,
                                                              ordering order, rows_layout layout) {
  using walker = row_walker<P, Pass, Length>;
  auto* const grouped = static_cast<row_update*>(pinned_dynamic_memory());
  void* const room = grouped + layout.chunk;
  const u32 count = group_by_row(in.index, order, layout, grouped, static_cast<u32*>(room));
  if (count == 0) return;

  const u32 crews = row_threads / layout.crew;
  const u32 share = divide_up(count, crews);
  const u32 first = threadIdx.x / layout.crew * share;
  const u32 column = blockIdx.y * layout.crew * layout.length +
                     threadIdx.x % layout.crew * (layout.step == 1 ? layout.length : 1);
  const bool works = first < count && column < in.width;
  const walker mine(table, layout, in, column);
  auto* const last_runs = static_cast<typename walker::run*>(room);
  typename walker::run last{{}, nowhere};
  if (works) last = mine.walk(grouped + first, smaller(share, count - first));
  last_runs[threadIdx.x] = last;
  block::sync();

  // Where several crews end in one row, the first sends for all.
  if (!works || (first != 0 && last_runs[threadIdx.x - layout.crew].row == last.row)) return;
  for (u32 other = threadIdx.x + layout.crew;
       other < row_threads && last_runs[other].row == last.row; other += layout.crew) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < Length; ++k) {
      last.total.elements[k] = P::merge(last.total.elements[k], last_runs[other].total.elements[k]);
    }
  }
  mine.send(last);
}

/// Adjacent elements load faster, as a vector. They are slow to send, unless they can go as a
/// vector or a word too; but ordered rows are seldom sent.
template <class P, class Pass>
bool suits_adjacent_pieces(const typename P::element* table, u64 table_pitch, const Pass& in,
                           bool ordered) {
  constexpr u32 length = piece_length<typename P::operand>;
  if constexpr (is_pointer<decltype(in.values)>) {
    const bool loads = in.pitch % length == 0 &&
                       has_alignment(in.values + in.first_value, length * sizeof(*in.values));
    const bool vectors = P::rule::direct && is_same<typename P::rule::arithmetic, f32> &&
                         table_pitch % 4 == 0 && has_alignment(table, 16);
    return loads && (ordered || vectors || sizeof(*table) < 4);
  } else {
    return false;
  }
}

/// `order` is empty, or has been placed in scratch for a pass at least as large as this one.
template <class P, class Pass>
cudaError_t run_rows(typename P::element* table, u64 table_pitch, const Pass& in,
                     const ordering& order, const context& on) {
  constexpr u32 longest = piece_length<typename P::operand>;
  const bool adjacent = suits_adjacent_pieces<P>(table, table_pitch, in, order.updates != nullptr);
  // An atomic costs by the sectors that it touches, so a crew spans one; or several, if it may
  // start anywhere in one.
  const u32 least_crew = table_pitch % 8 == 0 ? 8 : 32;
  const u32 length = adjacent ? longest : larger(smaller(in.width / least_crew, longest), 1);
  const u32 pieces = divide_up(in.width, length);
  const u32 bands = divide_up(pieces, row_threads);
  const u32 crew = divide_up(pieces, bands);
  // Chunks are as large as can be, in a number that fills the device a whole number of times.
  const u64 at_once = divide_up(on.multiprocessors * on.tuned.row_blocks_per_multiprocessor, bands);
  const u64 chunks = round_up(divide_up(in.index.count, row_threads * rows_per_thread), at_once);
  const auto chunk = static_cast<u32>(
      round_up(larger(divide_up(u64{in.index.count}, chunks), row_threads / crew), 4));
  const rows_layout layout{chunk,
                           static_cast<u32>(power_of_two_up_to(4 * chunk - 1)),
                           crew,
                           length,
                           adjacent ? 1 : crew,
                           table_pitch};
  const size_t bytes = chunk * sizeof(row_update) +
                       larger(layout.bins * sizeof(u32),
                              row_threads * sizeof(typename row_walker<P, Pass, longest>::run));
  // Where an atomic is one instruction, a kernel for single elements keeps up with it.
  auto kernel = rows_kernel<P, Pass, longest>;
  if constexpr (P::rule::direct) kernel = length == 1 ? rows_kernel<P, Pass, 1> : kernel;
  return on.launch(kernel, {{divide_up(in.index.count, chunk), bands}, row_threads, bytes}, table,
                   in, order, layout);
}

}  // namespace cusmith::detail::scattering
