// The two ways of scatter_arg. A value of up to 32 bits and its position are packed into one word,
// and a single scatter finds the largest. Otherwise a second pass over the input looks for the
// final values.
#pragma once

#include "../../platform/instructions/min_u64.cuh"
#include "../accumulators/positioned.cuh"
#include "../sources/updates.cuh"

namespace cusmith::detail::scattering {

/// The operation of that scatter.
struct best_rank {};

template <class Tag>
struct variant<best_rank, Tag> {
  using accumulator = plain<reduction_of<op::max, Tag>>;
};

/// A word that is larger for a better value, and among equal ones for an earlier position. A NaN is
/// best. Positions are below 2^32 - 1, so no word is zero.
template <class Format, bool IsMax>
struct packed_rank {
  using bits = typename Format::bits;
  static constexpr auto flip = static_cast<bits>(IsMax ? 0 : ~0U);

  CUSMITH_DEVICE static u64 pack(bits value, u32 position) {
    const auto rank = static_cast<bits>(Format::is_nan(value) ? ~0U : Format::key(value) ^ flip);
    return u64{rank} << 32 | ~position;
  }
  CUSMITH_DEVICE static bits value(u64 word) {
    return Format::from_key(static_cast<bits>(word >> 32 ^ flip));
  }
  CUSMITH_DEVICE static u32 position(u64 word) { return ~static_cast<u32>(word); }
};

template <class Rank, class Source>
struct ranked_value {
  CUSMITH_DEVICE u64 operator()(u64 update, u64 column) const {
    const auto raw = source.template load<1>(static_cast<u32>(update), static_cast<u32>(column));
    return Rank::pack(Source::term(raw.elements[0]), static_cast<u32>(update));
  }

  Source source;
};

namespace {

/// Merges each element's best value into the table, and turns its word into its position.
template <class A, class Rank>
__global__ void unpack_ranks_kernel(typename A::element* table, u64* words, u64 count,
                                    bool includes_old, bool fills) {
  follow_previous_kernel();
  for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const u64 word = words[i];
    auto value = includes_old ? table[i] : A::empty();
    if (word != 0) A::finish(A::lift(Rank::value(word)), 1, includes_old, value);
    if (word != 0 || fills) table[i] = value;
    words[i] = word != 0 && same_value<typename A::format>(value, Rank::value(word))
                   ? Rank::position(word)
                   : ~u64{0};
  }
}

/// Once the table is final, finds the first update that has each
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
    if (cells[j] == ~u64{0} || !same_value<Format>(terms[j], finals[j])) continue;
    // Blocks start in order, so among many equal values a read rules out nearly all.
    const u64 mine = in.index.first_update + updates[j];
    if (mine < peek_word(positions + cells[j]))
      native<min_u64>(positions + cells[j], mine, on_device{});
  }
}

}  // namespace
}  // namespace cusmith::detail::scattering
