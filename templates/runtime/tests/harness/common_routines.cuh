// Routines for common.cuh.
#pragma once

#include "routines.cuh"

namespace cusmith::testing {

struct common_routine : routine_defaults {
  static_assert(warp_size == 1 << log_warp_size && full_warp_mask == ~0U && empty_warp_mask == 0);
  static_assert(detail::is_same<promoted_size_t<unsigned char>, native_word_t>);
  static_assert(detail::is_same<promoted_size_t<unsigned long>, unsigned long>);
  static_assert(size_in_bits<double>() == 64 && size_in_bits(short{}) == 16);

  CUSMITH_FUNCTION static void run(probe test) {
    if (!test.is_first_thread()) return;
    CUSMITH_EXPECT(reinterpret<float>(0x3FC00000U + test.scratch[0]) == 1.5F);
    CUSMITH_EXPECT(as_word(-2.0) == 0xC000000000000000 && as_word(short{-1}) == 0xFFFF);
    const auto* const cell = reinterpret_cast<const float*>(test.scratch);
    static_assert(detail::is_same<decltype(word_address(cell)), const unsigned int*>);
    CUSMITH_EXPECT(static_cast<const void*>(word_address(cell)) == cell);
  }
};

}  // namespace cusmith::testing
