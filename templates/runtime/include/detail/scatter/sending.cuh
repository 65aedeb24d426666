// How a warp moves partial results, each for a different key, into a table that others update too.
#pragma once

#include "partials.cuh"

namespace cusmith::detail::scattering {

/// The whole warp sends its values, but for those with the key `nowhere`. Adjacent lanes with
/// narrow elements of one word update that together.
template <class P, class Partial>
CUSMITH_DEVICE void send_by_words(typename P::element* table, u32 size, u32 key, Partial value) {
  using rule = typename P::rule;
  constexpr u32 per_word = 4 / sizeof(*table);
  constexpr auto merge = each_field<rule::merge>;
  const u32 nothing = broadcast(rule::identity());
  // A word at either end may reach outside the table.
  const bool inside = key != nowhere && key >= per_word && key + per_word <= size;
  if (key != nowhere && !inside) P::send(table, size, key, value);
  sync_lanes(whole_warp);
  const field<typename P::element> mine(table + (inside ? key : 0));
  u32 operands[] = {inside ? mine.put(nothing, P::lower(value)) : nothing};
  const bool leads = merge_runs<merge>(whole_warp, followers(whole_warp, mine.address), operands);
  if (leads && operands[0] != nothing) rule::update_word(mine.address, operands[0], on_device{});
}

/// The whole warp sends `update(i)` for each `i` from `first` to `end`, `step` apart, where `first`
/// is the warp's and the lanes take adjacent numbers. `update` gives a batch of one.
template <class P, class Update>
CUSMITH_DEVICE void send_all(typename P::element* table, u32 size, u32 first, u32 end, u32 step,
                             Update update) {
  CUSMITH_NO_UNROLL
  for (; first < end; first += step) {
    const u32 i = first + this_lane();
    const batch<typename P::partial, 1> one = update(smaller(i, end - 1));
    const u32 key = i < end && one.values[0] != P::vacant() ? one.keys[0] : nowhere;
    if constexpr (P::rule::has_words && !P::disturbs_neighbours) {
      send_by_words<P>(table, size, key, one.values[0]);
    } else if (key != nowhere) {
      P::send(table, size, key, one.values[0]);
    }
    sync_lanes(whole_warp);
  }
}

}  // namespace cusmith::detail::scattering
