// Sums and products of floats under 32 bits: gathered in f32, then combined with `out` and rounded.
// The f32 table takes up to one share of scratch, and the method or the owners the other.
#pragma once

#include "../arithmetic/small_floats.cuh"
#include "accumulate.cuh"
#include "staging.cuh"

namespace cusmith::detail::scattering {

/// The f32 `Partials`, for an input of floats in the format `Narrow`.
template <class Partials, class Narrow>
struct widened : Partials {
  using operand = typename Narrow::bits;

  CUSMITH_DEVICE static u32 lift(operand bits) { return Narrow::widen(bits); }

  CUSMITH_DEVICE static operand rounded(operand old, u32 total) {
    return Narrow::narrow(Partials::merge(Narrow::widen(old), total));
  }
};

/// `out`, `pitch` and `staged` count in pieces of `Length` elements.
template <class P, class Index, u32 Length>
__global__ void round_staged_kernel(piece<typename P::operand, Length>* out, u64 pitch,
                                    staged_rows<piece<u32, Length>> staged,
                                    pass_indices<Index> in) {
  using narrow = piece<typename P::operand, Length>;
  piece<u32, Length> totals[held_for_staging];
  narrow* targets[held_for_staging] = {};
  staged.for_each([&](int j, u32 element, u64 row, u32 column) {
    totals[j] = staged.words[element];
    if (staged.owners != nullptr) row = load_row(in, static_cast<u32>(row));
    targets[j] = out + row * pitch + column;
  });
  narrow values[held_for_staging];
  CUSMITH_UNROLL
  for (int j = 0; j < held_for_staging; ++j) {
    if (targets[j] == nullptr) continue;
    bool updated = false;
    CUSMITH_UNROLL
    for (const u32 total : totals[j].elements) updated |= total != P::vacant();
    if (updated) {
      values[j] = *targets[j];
    } else {
      targets[j] = nullptr;
    }
  }
  CUSMITH_UNROLL
  for (int j = 0; j < held_for_staging; ++j) {
    if (targets[j] == nullptr) continue;
    CUSMITH_UNROLL
    for (u32 k = 0; k < Length; ++k) {
      const u32 total = totals[j].elements[k];
      if (total != P::vacant()) values[j].elements[k] = P::rounded(values[j].elements[k], total);
    }
    *targets[j] = values[j];
  }
}

/// Does all of it for one column, with sparse staging in shared memory.
template <class P, class Index, class Values>
__global__ __launch_bounds__(most_threads) void round_column_kernel(typename P::operand* out,
                                                                    pass_indices<Index> in,
                                                                    Values values, u64 first_value,
                                                                    u64 pitch) {
  constexpr int held = most_rows_in_one_block / most_threads;
  __shared__ u64 rows[most_rows_in_one_block];
  __shared__ u32 totals[most_rows_in_one_block + spare_slots];
  __shared__ u32 table[2 * most_rows_in_one_block];
  batch<u32, held> updates;
  CUSMITH_UNROLL
  for (int j = 0; j < held; ++j) {
    const u32 i = j * most_threads + threadIdx.x;
    const u32 read = smaller(i, in.count - 1);
    updates.values[j] = P::lift(values[first_value + read * pitch + blockIdx.x]);
    rows[i] = load_row(in, read);
    totals[i] = P::vacant();
  }
  totals[most_rows_in_one_block + threadIdx.x] = P::vacant();
  fill_shared(table, 2 * most_rows_in_one_block, nowhere);
  block::sync();

  CUSMITH_UNROLL
  for (int j = 0; j < held; ++j) {
    const u32 i = j * most_threads + threadIdx.x;
    check_range(in, rows[i] < in.cells);
    const bool counts = i < in.count && rows[i] < in.cells;
    const auto row_of = [&](u32 update) { return rows[update]; };
    updates.keys[j] = counts ? find_owner(table, 2 * most_rows_in_one_block - 1, rows[i], i, row_of)
                             : most_rows_in_one_block + threadIdx.x;
  }
  try_each<P>(totals, updates);
  deposit_rest<P>(totals, updates);
  block::sync();

  for (u32 i = threadIdx.x; i < in.count; i += most_threads) {
    if (totals[i] == P::vacant()) continue;
    auto& element = out[rows[i] * pitch + blockIdx.x];
    element = P::rounded(element, totals[i]);
  }
}

inline staging choose_staging(sizes size, const context& on) {
  const tuning& tuned = on.tuned;
  const bool fits_block = size.count <= most_rows_in_one_block;
  const bool fits_list =
      size.count < tuned.scratch_share &&
      owner_list::bytes_for(size.count) <= tuned.scratch_share - tuned.scratch_share / 64;
  if (tuned.forced_staging == staging::one_block && fits_block) return staging::one_block;
  if (tuned.forced_staging == staging::sparse && fits_list) return staging::sparse;
  if (tuned.forced_staging != staging::automatic) return staging::dense;
  if (fits_block && size.count * size.width <= tuned.most_for_one_block) return staging::one_block;
  const bool mostly_untouched =
      fits_list && size.cells * size.width > size.count * (size.width + tuned.hashing_cost);
  return mostly_untouched ? staging::sparse : staging::dense;
}

template <class Partials, class Narrow>
struct rounded_once {
  using element = typename Narrow::bits;

  rounded_once(sizes size, arena& scratch, const context& on)
      : staging_(choose_staging(size, on)),
        staged_(staged_sizes(size, on)),
        accumulator_(method_for_staged(on), staged_, scratch, on) {
    if (staging_ == staging::one_block) return;
    words_ = scratch.take<u32>(staged_.cells * staged_.width);
    if (staging_ == staging::sparse) owners_ = owner_list(size.count, scratch);
  }

  template <class Index, class Values>
  cudaError_t run(element* out, const request<Index, Values>& in, const context& on) const {
    const auto width = static_cast<u32>(in.size.width);
    if (staging_ == staging::one_block) {
      return on.launch(round_column_kernel<P, Index, Values>, {width, most_threads}, out,
                       all_indices(in), in.values, in.first_column, in.size.pitch);
    }
    const bool sparse = staging_ == staging::sparse;
    const u64 rows = sparse ? in.size.count : in.size.cells;
    if (sparse) CUSMITH_TRY(owners_.find(all_indices(in), on));
    for (u64 first = 0; first == 0 || first < rows; first += staged_.cells) {
      const window range{first, smaller(rows - first, staged_.cells)};
      // Whole rows of a dense table lie end to end, as if they were one.
      const bool flat = !sparse && width == in.size.pitch;
      const u64 row_length = flat ? range.rows * width : width;
      const bool aligned = row_length % 4 == 0 && (flat || in.size.pitch % 4 == 0) &&
                           has_alignment(out + (flat ? first * width : 0), 4 * sizeof(element));
      CUSMITH_TRY(aligned ? run_window<4>(out, range, flat, in, on)
                          : run_window<1>(out, range, flat, in, on));
    }
    return cudaSuccess;
  }

 private:
  using P = widened<Partials, Narrow>;

  /// Clears the staging table, gathers a window's updates there, and rounds them into `out`.
  template <u32 Length, class Index, class Values>
  cudaError_t run_window(element* out, window range, bool flat, const request<Index, Values>& in,
                         const context& on) const {
    using wide = piece<u32, Length>;
    const auto pieces = static_cast<u32>(range.rows * in.size.width / Length);
    const u32 width = flat ? larger(pieces, 1) : static_cast<u32>(in.size.width / Length);
    const staged_rows<wide> staged{reinterpret_cast<wide*>(words_),
                                   owners_.data(),
                                   flat ? 0 : range.first,
                                   pieces,
                                   width,
                                   divider(width)};
    wide vacant;
    for (u32& word : vacant.elements) word = P::vacant();
    CUSMITH_TRY(on.launch(clear_staged_kernel<wide>, staged.shape(), staged, vacant));
    CUSMITH_TRY(gather(range, in, on));
    auto* const targets =
        reinterpret_cast<piece<element, Length>*>(out + (flat ? range.first * in.size.pitch : 0));
    return on.launch(round_staged_kernel<P, Index, Length>, staged.shape(), targets,
                     in.size.pitch / Length, staged, all_indices(in));
  }

  /// The sizes of a scatter into as much of the staging table as scratch may hold at once.
  sizes staged_sizes(sizes size, const context& on) const {
    const u64 rows = staging_ == staging::sparse ? size.count : size.cells;
    size.cells = larger(smaller(rows, on.tuned.scratch_share / sizeof(u32) / size.width), 1);
    return size;
  }

  method method_for_staged(const context& on) const {
    const method best = choose_method<P>(staged_, on);
    if (staging_ == staging::dense) return best;
    return best == method::rows || best == method::ordered_rows ? method::rows : method::cached;
  }

  template <class Index, class Values>
  cudaError_t gather(window range, const request<Index, Values>& in, const context& on) const {
    if (staging_ == staging::dense) return accumulator_.run(words_, in.size.width, range, in, on);
    return accumulator_.template run<true>(words_, in.size.width, range, owners_.by_owner<int>(in),
                                           on);
  }

  staging staging_;
  sizes staged_;
  accumulator<P> accumulator_;
  u32* words_ = nullptr;
  owner_list owners_;
};

}  // namespace cusmith::detail::scattering
