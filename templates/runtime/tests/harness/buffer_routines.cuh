// Routines for aligned buffers.
#pragma once

#include <cusmith/api/memory/aligned_buffer.cuh>

#include "routines.cuh"

namespace cusmith::testing {

/// Loads at one offset and stores at another, for every offset up to 32 bytes that is `step` apart.
template <class Buffer, class Element, bool Aligned>
CUSMITH_FUNCTION void move_through(probe test, unsigned int step) {
  constexpr unsigned int bytes = Buffer::kBytes;
  unsigned char* const from =
      test.scratch + (0 - detail::address_of(test.scratch)) % Buffer::kAlign;
  unsigned char* const to = from + detail::round_up(bytes + 64, Buffer::kAlign);
  CUSMITH_NO_UNROLL
  for (unsigned int offset = 0; offset <= 32; offset += step) {
    const unsigned int target = offset * 3 % (32 + step);
    CUSMITH_NO_UNROLL
    for (unsigned int i = 0; i < bytes + 64; ++i) {
      from[i] = marker(i + offset);
      to[i] = 0;
    }
    Buffer buffer;
    if constexpr (Aligned) {
      buffer.load_aligned(reinterpret_cast<const Element*>(from + offset));
      buffer.store_aligned(reinterpret_cast<Element*>(to + target));
    } else {
      buffer.load(reinterpret_cast<const Element*>(from + offset));
      buffer.store(reinterpret_cast<Element*>(to + target));
    }
    bool right = true;
    CUSMITH_NO_UNROLL
    for (unsigned int i = 0; i < bytes + 64; ++i) {
      right &= to[i] == (i - target < bytes ? from[i - target + offset] : 0);
    }
    CUSMITH_EXPECT(right);
  }
}

template <class T, int Align>
struct buffer_routine : routine_defaults {
  static constexpr unsigned int scratch_bytes = 2048 + 3 * Align;
  /// Two of the widest accesses, and a tail of every narrower one.
  static constexpr int count = detail::larger(95 / sizeof(T), 2);
  using buffer = aligned_buffer<T, count, Align>;

  static_assert(__is_trivial(buffer) && alignof(buffer) % Align == 0);
  static_assert(sizeof(T) > 1 || sizeof(aligned_buffer<T, 1, Align>) % 4 == 0);
  static_assert(buffer::kCount == count && buffer::kAlign == Align &&
                buffer::kBytes == count * sizeof(T));
  static_assert(sizeof(typename buffer::Array) >= buffer::kBytes &&
                sizeof(typename buffer::Storage) == 1);
  static_assert(detail::is_same<typename buffer::reference, T&>);

  CUSMITH_FUNCTION static void run(probe test) {
    if (!test.is_first_thread()) return;
    move_through<buffer, T, false>(test, alignof(T));
    move_through<buffer, T, true>(test, Align);

    buffer mine{};
    CUSMITH_EXPECT(!mine.empty() && mine.size() == count && mine.max_size() == count);
    CUSMITH_EXPECT(aligned_buffer<T, 0, Align>{}.empty());
    CUSMITH_EXPECT(&mine[1] == mine.data() + 1 && mine.end() - mine.begin() == count);
    const struct { unsigned char each[sizeof(T)]; } one{{1}};
    mine.fill(reinterpret<T>(one));
    int filled = 0;
    for (int i = 0; i < count; ++i) filled += mine.raw_data()[i * sizeof(T)];
    CUSMITH_EXPECT(filled == count);
  }
};

/// Half of the threads write with `Scope`.
template <class T, int Align, int Bits, bool Signed, class Scope>
struct packed_routine : routine_defaults {
  static constexpr unsigned int scratch_bytes = 1024 + 3 * Align;
  static constexpr int count = 333;
  using buffer = aligned_buffer<T, count, Align>;

  static_assert(__is_trivial(buffer) && sizeof(buffer) % 4 == 0 && size_in_bits<T>() == Bits);
  static_assert(buffer::kBytes == (count * Bits + 7) / 8 &&
                aligned_buffer<T, 64, Align>::kBytes == 8 * Bits);

  CUSMITH_FUNCTION static int low_bits(int i) { return marker(i) % (1 << Bits); }

  CUSMITH_FUNCTION static void expect_markers(probe test, const buffer& elements) {
    bool right = true;
    int i = 0;
    for (const int element : elements) {
      const int bits = low_bits(i);
      right &= element == (Signed && bits >= 1 << (Bits - 1) ? bits - (1 << Bits) : bits);
      right &= (elements.raw_data()[i * Bits / 8] >> i * Bits % 8) % (1 << Bits) == bits;
      right &= (elements.word(i * Bits / 32) >> i * Bits % 32) % (1 << Bits) == unsigned(bits);
      ++i;
    }
    CUSMITH_EXPECT(right && i == count);
  }

#ifdef __CUDA_ARCH__
  /// Adjacent threads write adjacent elements.
  CUSMITH_DEVICE static void write_together(probe test, buffer& elements) {
    if (test.is_first_thread()) elements.fill(T(5));
    __syncthreads();
    for (unsigned int i = thread_in_block(); i < count; i += threads_in_block()) {
      if (i % 2 == 0) {
        elements[i] = T(marker(i));
      } else {
        elements[i].set(T(marker(i)), Scope{});
      }
    }
    __syncthreads();
    expect_markers(test, elements);
    __syncthreads();
  }
#endif

  CUSMITH_FUNCTION static void run(probe test) {
#ifdef __CUDA_ARCH__
    __shared__ buffer in_shared;
    write_together(test, in_shared);
    write_together(test, *reinterpret_cast<buffer*>(
                             test.scratch + (0 - detail::address_of(test.scratch)) % Align));
#endif
    if (!test.is_first_thread()) return;
    buffer local;
    local.fill(T(-1));
    CUSMITH_EXPECT(int{local[count - 1]} == (Signed ? -1 : (1 << Bits) - 1));
    for (int i = 0; i < count; ++i) local[i] = T(marker(i));
    expect_markers(test, local);
    swap(local[0], *(local.end() - 1));
    CUSMITH_EXPECT(int{local[0]} == int{T(marker(count - 1))} &&
                   int{local[count - 1]} == int{T(marker(0))});
    local[0] = local[1];
    CUSMITH_EXPECT(int{local[0]} == int{local[1]});
    move_through<buffer, unsigned char, false>(test, 1);
    move_through<buffer, unsigned char, true>(test, Align);
  }
};

}  // namespace cusmith::testing
