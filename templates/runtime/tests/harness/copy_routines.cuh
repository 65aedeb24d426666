// Routines for the copies.
#pragma once

#include <cusmith/copy.cuh>

#include "routines.cuh"

namespace cusmith::testing {

enum class copier { thread, warp, block, async };

/// Copies from global memory at every pair of offsets, between guards. Each source starts or ends
/// with the allocation, so that compute-sanitizer sees a read outside it.
template <copier Who, class Size>
struct copy_routine : routine_defaults {
  static constexpr unsigned int alignment = detail::promised_alignment<Size>;
  static constexpr unsigned int longest = 17008;
  static constexpr unsigned int area = longest + 96;
  static constexpr unsigned int scratch_bytes = 1056 + 2 * area + alignment % 16 * 3;
  static constexpr unsigned int shared_bytes = area;
  static constexpr bool runs_on_host = Who == copier::thread;

  CUSMITH_FUNCTION static void run(probe test) {
    unsigned char* const sources_end = test.scratch + scratch_bytes;
    each(scratch_bytes, [&](unsigned int i) { test.scratch[i] = marker(i); });
    const unsigned int lengths[] = {0, 1, 3, 15, 16, 17, 20, 31, 32, 33, 47, 48, 49, 92, 1000};
    CUSMITH_NO_UNROLL
    for (unsigned int source = 0; source < 16; source += alignment) {
      CUSMITH_NO_UNROLL
      for (unsigned int target = 0; target < 16; target += alignment) {
        CUSMITH_NO_UNROLL
        for (const unsigned int length : lengths) {
          // A size that is no multiple of the alignment must be copied exactly too.
          const unsigned int room = detail::round_up(length, alignment);
          once(test, target, target % 2 == 0 ? test.scratch + source : sources_end - source - room,
               length);
        }
      }
      once(test, source * 5 % 16, sources_end - (longest - source), longest - source);
    }
  }

 private:
  /// Spreads a loop over the block, between barriers.
  template <class Function>
  CUSMITH_FUNCTION static void each(unsigned int count, Function function) {
#if CUSMITH_SM
    __syncthreads();
    CUSMITH_NO_UNROLL
    for (unsigned int i = thread_in_block(); i < count; i += threads_in_block()) function(i);
    __syncthreads();
#else
    for (unsigned int i = 0; i < count; ++i) function(i);
#endif
  }

  CUSMITH_FUNCTION static void once(probe test, unsigned int offset, const unsigned char* from,
                                    unsigned int bytes) {
#if CUSMITH_SM
    unsigned char* const guarded = Who == copier::thread ? test.scratch + 1056 : staging();
#else
    unsigned char* const guarded = test.scratch + 1056;
#endif
    unsigned char* const to = guarded + 32 + offset;
    each(bytes + 96, [&](unsigned int i) { guarded[i] = 0; });
    if constexpr (Who == copier::thread) {
      if (test.is_first_thread()) copy(to, from, Size(bytes));
    }
#if CUSMITH_SM
    // The last warp may be partial. No barrier is added where the copy must end with one.
    const unsigned int last_warp = (threads_in_block() - 1) / 32;
    if constexpr (Who == copier::warp) {
      if (thread_in_block() / 32 == last_warp) warp_copy(to, from, Size(bytes));
    } else if constexpr (Who == copier::block) {
      block_copy(to, from, Size(bytes));
    } else if constexpr (Who == copier::async) {
      const unsigned int half = bytes / 2 / alignment * alignment;
      block_copy_async(to, from, Size(half));
      block_copy_async(to + half, from + half, Size(bytes - half));
      block_copy_wait<1>();
      if (half != 0) CUSMITH_EXPECT(to[half - 1] == from[half - 1]);
      block_copy_wait();
    }
    if (Who != copier::thread && thread_in_block() / 32 == last_warp && bytes != 0) {
      CUSMITH_EXPECT(to[0] == from[0] && to[bytes - 1] == from[bytes - 1]);
    }
#endif
    bool right = true;
    each(bytes + 96, [&](unsigned int i) {
      const unsigned int at = i - 32 - offset;
      right &= guarded[i] == (at < bytes ? from[at] : 0);
    });
    CUSMITH_EXPECT(right);
  }
};

}  // namespace cusmith::testing
