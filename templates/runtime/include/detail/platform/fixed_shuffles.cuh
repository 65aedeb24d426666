// Shuffles whose distance is a constant, so that no instruction has to work out the source lane.
#pragma once

#include "lanes.cuh"
#include "numbers.cuh"

namespace cusmith::detail {

/// `each(register)` on the 32-bit pieces of a word.
template <class Word, class Each>
CUSMITH_FUNCTION Word by_registers(Word value, Each each) {
  auto pieces = same_bits<chunk<sizeof(Word)>>(value);
  CUSMITH_UNROLL
  for (auto& part : pieces.parts) part = static_cast<word<smaller(sizeof(Word), 4)>>(each(part));
  return same_bits<Word>(pieces);
}

/// The `value` of the lane whose number differs from this one's in `bits`.
template <class Word>
CUSMITH_FUNCTION Word shuffle_across(lane_set lanes, Word value, int bits) {
#if CUSMITH_SM
  return by_registers(value, [=](u32 part) { return __shfl_xor_sync(lanes, part, bits); });
#else
  return shuffle(lanes, value, this_lane() ^ bits);
#endif
}

/// The `value` of the lane `distance` above this one; any value if there is none.
template <class Word>
CUSMITH_FUNCTION Word shuffle_from_above(lane_set lanes, Word value, u32 distance) {
#if CUSMITH_SM
  return by_registers(value, [=](u32 part) { return __shfl_down_sync(lanes, part, distance); });
#else
  return shuffle(lanes, value, this_lane() + distance);
#endif
}

}  // namespace cusmith::detail
