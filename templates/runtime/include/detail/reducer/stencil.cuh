// Updates at several offsets from one index, for which the lanes are matched up once.
#pragma once

#include "../warp/rejoin.cuh"
#include "operands.cuh"
#include "row.cuh"

namespace cusmith::detail {

/// With more runs in a warp, several may be of one index, as when some particles have left their
/// cell.
inline constexpr u32 runs_worth_matching = 4;

/// Stops unless `index` plus each of `offsets` is among `count`. `word` is as for
/// `ensure_elements`.
template <int N, class Index, class Offset, class Word>
CUSMITH_FUNCTION void ensure_stencil(Index index, const Offset* offsets, size_t count, Word word) {
  Offset lowest = offsets[0];
  Offset highest = offsets[0];
  CUSMITH_UNROLL
  for (int k = 1; k < N; ++k) {
    lowest = offsets[k] < lowest ? offsets[k] : lowest;
    highest = offsets[k] > highest ? offsets[k] : highest;
  }
  using wide = conditional<is_integer<Index> && (sizeof(Index) > sizeof(size_t)), Index, size_t>;
  using shown = conditional<is_integer<Index>, Index, ptrdiff_t>;
  const size_t span = static_cast<size_t>(highest) - static_cast<size_t>(lowest);
  const size_t first = as_index(static_cast<wide>(index) + static_cast<wide>(lowest));
  ensure_index(first < larger(count, span) - span,
               "cusmith: a reducer's index with its offsets is out of range",
               static_cast<shown>(index), count, word);
}

/// Whether all lanes have the same offsets. Lanes from different turns of a loop can meet in a
/// call.
template <int N, class Offset>
CUSMITH_FUNCTION bool share_offsets(lane_set lanes, const Offset* offsets) {
  word_of<Offset> differing = 0;
  CUSMITH_UNROLL
  for (int k = 0; k < N; ++k) {
    const auto mine = to_word(offsets[k]);
    differing |= mine ^ shuffle(lanes, mine, last_lane(lanes));
  }
  return !any(lanes, differing != 0);
}

/// Leaves the merged `values` of the lanes with one `origin` in the first of them, where that pays.
/// False if another lane has taken over this one's.
template <class Reduction, int Offsets, class Offset, class Bits, int N>
CUSMITH_FUNCTION bool merge_stencils(lane_set lanes, const Bits* origin, const Offset* offsets,
                                     Bits (&values)[N]) {
  const lane_set following = followers(lanes, origin);
  const bool in_runs = count_lanes(following) >= repeats_worth_merging;
  if (!in_runs && !rows_may_repeat(lanes, origin)) return true;
  if (!share_offsets<Offsets>(lanes, offsets)) return true;
  if (!in_runs || count_lanes(lanes & ~following) > runs_worth_matching) {
    const lane_set team = find_team(lanes, origin);
    if (any(lanes, team != run_of_lanes(following)))
      return merge_team<Reduction::merge>(lanes, team, values);
  }
  return merge_runs<Reduction::merge>(lanes, following, values);
}

/// One lane's values, `step(k)` elements from `index`. Two neighbours go by one vector instruction.
template <class Range, class Step, class Bits, int N>
CUSMITH_FUNCTION void send_stencil(const Range& target, size_t index, Step step,
                                   Bits (&values)[N]) {
  using reduction = typename Range::reduction;
  using how = typename Range::how;
  if constexpr (reduction::direct && reduction::has_vectors && sizeof(Bits) == 4) {
    bool plain = in_global(target.data);
    CUSMITH_UNROLL
    for (const u32 value : values) plain &= suits_vector<reduction>(chunk<4>{{value}});
    if (plain) {
      CUSMITH_UNROLL
      for (int k = 0; k < N; k += 2) {
        Bits* const first = target.data + (index + step(k));
        if (k + 1 < N && step(k + 1) == step(k) + 1 && has_alignment(first, 8)) {
          reduction::update_vector(first, chunk<8>{{values[k], values[k + 1]}}, how{});
        } else {
          reduction::update(first, values[k], how{});
          if (k + 1 < N)
            reduction::update(target.data + (index + step(k + 1)), values[k + 1], how{});
        }
      }
      return;
    }
  }
  CUSMITH_UNROLL
  for (int k = 0; k < N; ++k) target.update_alone(index + step(k), values[k]);
}

/// From any lanes. Each of `N` terms has `Parts` elements, and `operand(k)` gives the k-th of all
/// those. `index` and `offsets` count terms.
template <int N, int Parts, class Range, class Offset, class Operand>
CUSMITH_FUNCTION void update_stencil(const Range& target, size_t index, const Offset* offsets,
                                     Operand operand) {
  using reduction = typename Range::reduction;
  using bits = typename Range::bits;
  const size_t first = index * Parts;
  const auto step = [=](int k) {
    return static_cast<size_t>(offsets[k / Parts]) * Parts + k % Parts;
  };
  if constexpr (is_record<bits>) {
    for (int k = 0; k < N * Parts; ++k) target.update(first + step(k), operand(k));
  } else {
    bits values[N * Parts];
    CUSMITH_UNROLL
    for (int k = 0; k < N * Parts; ++k) values[k] = operand(k);
    const lane_set lanes = lanes_around<reduction::is_expression>();
    if (merge_stencils<reduction, N>(lanes, target.data + (first + step(0)), offsets, values)) {
      send_stencil(target, first, step, values);
    }
    rejoin(lanes);
  }
}

}  // namespace cusmith::detail
