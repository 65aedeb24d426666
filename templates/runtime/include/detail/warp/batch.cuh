// What the lanes of a warp hold of a stream of updates, and how they read it.
#pragma once

#include "../platform/lanes.cuh"
#include "../platform/record.cuh"
#include "../platform/streaming.cuh"

namespace cusmith::detail {

inline constexpr lane_set whole_warp = ~0U;

/// The key of an update that is to be ignored.
inline constexpr u32 no_key = ~0U;

/// The consecutive updates that a lane holds, where it loads them as a vector.
inline constexpr int run_length = 4;

/// One lane's updates. A key numbers the element that its value is for.
template <class Word, int N>
struct batch {
  u32 keys[N];
  Word values[N];
};

/// The alignment at which one instruction moves `length` adjacent elements. Those of other sizes
/// than a word's, and records, take several anyway.
template <class Word>
CUSMITH_FUNCTION constexpr size_t packet_alignment(u32 length) {
  const bool is_word = is_power_of_two(sizeof(Word)) && !is_record<Word>;
  return is_word ? smaller(sizeof(Word) * length, 16) : alignof(Word);
}

template <class Word, u32 Length>
struct alignas(packet_alignment<Word>(Length)) packet {
  Word elements[Length];
};

/// A packet as whole words, which narrow values stay packed in while their load is in flight.
template <class Word, u32 Length>
using packed = conditional<is_record<Word>, Word, chunk<sizeof(Word) * Length>>;

/// Where this lane's `j`-th update lies among the warp's, if lanes take `Run` at a time in turn.
template <int Run>
CUSMITH_DEVICE u32 position_in_warp(int j) {
  return this_lane() * Run + static_cast<u32>(j / Run * (32 * Run) + j % Run);
}

/// Loads this lane's part of the `32 * N` elements from `array[first]`, by vectors where it can.
/// `array` is a pointer or an iterator, and `first` a multiple of `Run` past `origin`.
template <int Run, int N, class Array, class T>
CUSMITH_DEVICE void load_runs(const Array& array, u64 origin, u32 first, T (&loaded)[N]) {
  const auto mine = static_cast<ptrdiff_t>(origin + (first + this_lane() * Run));
  if constexpr (is_same<Array, const T*> && Run > 1) {
    if (has_alignment(array + origin, smaller(Run * sizeof(T), 16))) {
      CUSMITH_UNROLL
      for (int j = 0; j < N; j += Run) load_once<Run>(loaded + j, array + mine + 32 * j);
      return;
    }
  }
  CUSMITH_UNROLL
  for (int j = 0; j < N; ++j) loaded[j] = array[mine + (j / Run * (32 * Run) + j % Run)];
}

/// The whole warp starts to fetch `32 * N` elements into the L2 cache.
template <int N, class T>
CUSMITH_DEVICE void prefetch_runs(const T* first) {
  constexpr u32 in_line = 128 / sizeof(T);
  CUSMITH_UNROLL
  for (u32 i = 0; i < 32 * N; i += 32 * in_line) {
    if (i + this_lane() * in_line < 32 * N) prefetch(first + i + this_lane() * in_line);
  }
}

}  // namespace cusmith::detail
