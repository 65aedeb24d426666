// Cuts a piece at any address from the two aligned ones around it.
#pragma once

#include "../platform/words.cuh"

namespace cusmith::detail {

/// The piece that starts `skew` bytes into `low`, and goes on in `high`.
template <size_t Width>
CUSMITH_FUNCTION chunk<Width> shifted(chunk<Width> low, chunk<Width> high, u32 skew) {
  constexpr u32 count = Width / 4;
  u32 words[2 * count];
  CUSMITH_UNROLL
  for (u32 k = 0; k < count; ++k) {
    words[k] = low.parts[k];
    words[k + count] = high.parts[k];
  }
  CUSMITH_UNROLL
  for (u32 by = count / 2; by != 0; by /= 2) {
    CUSMITH_UNROLL
    for (u32 k = 0; k < count + by; ++k) words[k] = (skew & by * 4) != 0 ? words[k + by] : words[k];
  }
  CUSMITH_UNROLL
  for (u32 k = 0; k < count; ++k) {
    low.parts[k] = static_cast<u32>((u64{words[k + 1]} << 32 | words[k]) >> skew % 4 * 8);
  }
  return low;
}

}  // namespace cusmith::detail
