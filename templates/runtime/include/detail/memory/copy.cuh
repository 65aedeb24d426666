// How a group of threads copies bytes. No access reaches outside either range.
#pragma once

#include "../arithmetic/operands.cuh"
#include "../platform/async_copy.cuh"
#include "../platform/copy_chunk.cuh"
#include "../platform/numbers.cuh"
#include "../platform/spaces.cuh"
#include "shifting.cuh"

namespace cusmith::detail {

/// What a size's type promises: `align` for cusmith's or libcu++'s aligned_size_t, else 1.
template <class Size, class = int>
inline constexpr size_t promised_alignment = 1;
template <class Size>
inline constexpr size_t promised_alignment<Size, enable_if<(Size::align > 0)>> = Size::align;

/// A thread's place in its group.
struct member {
  u32 rank;
  u32 size;
};

template <class Chunk>
CUSMITH_FUNCTION Chunk read_chunk(const Chunk* from) {
  Chunk loaded;
  copy_chunk(&loaded, from);
  return loaded;
}

/// `to[i] = read(i)` for the member's share of `count`. Several loads come before their stores, so
/// that they are in flight together: the compiler wouldn't move a load above a store by itself.
template <class Chunk, class Read>
CUSMITH_FUNCTION void store_each(member me, Chunk* to, size_t count, Read read) {
  constexpr size_t batch = 4;
  size_t i = me.rank;
  CUSMITH_NO_UNROLL
  for (; i + (batch - 1) * me.size < count; i += batch * me.size) {
    Chunk loaded[batch];
    CUSMITH_UNROLL
    for (size_t k = 0; k < batch; ++k) loaded[k] = read(i + k * me.size);
    CUSMITH_UNROLL
    for (size_t k = 0; k < batch; ++k) copy_chunk(to + i + k * me.size, loaded + k);
  }
  CUSMITH_NO_UNROLL
  for (; i < count; i += me.size) {
    const Chunk loaded = read(i);
    copy_chunk(to + i, &loaded);
  }
}

/// Copies whole chunks of `Width` between addresses aligned for them.
template <bool Async, size_t Width>
CUSMITH_FUNCTION void copy_chunks(member me, u8* to, const u8* from, size_t bytes) {
#if CUSMITH_HAS_ASYNC_COPY
  if constexpr (Async && Width >= 4) {
    if (in_global(from)) {
      // What fits in shared memory counts in 32 bits.
      for (u32 i = me.rank * Width; i < static_cast<u32>(bytes); i += me.size * Width) {
        start_copy<Width>(to, from, i);
      }
      return;
    }
  }
#endif
  const auto* const source = reinterpret_cast<const chunk<Width>*>(from);
  store_each(me, reinterpret_cast<chunk<Width>*>(to), bytes / Width,
             [source](size_t i) { return read_chunk(source + i); });
}

/// Stores aligned 16-byte chunks whatever the two addresses: a source that is out of step is read
/// in aligned chunks too, and shifted in registers. Single bytes are left only at the two ends.
template <bool Async>
CUSMITH_FUNCTION void copy_unaligned(member me, u8* to, const u8* from, size_t bytes) {
  const auto skew = static_cast<u32>((address_of(from) - address_of(to)) % 16);
  size_t head = (0 - address_of(to)) % 16;
  if (head < skew) head += 16;
  head = smaller(head, bytes);
  const size_t overhang = skew != 0 ? 16 - skew : 0;
  // The first test lets GCC see that a small object is not overrun.
  const size_t body =
      bytes >= 16 && bytes - head > overhang ? (bytes - head - overhang) / 16 * 16 : 0;

  if (skew == 0) {
    copy_chunks<Async, 16>(me, to + head, from + head, body);
  } else if (Async && CUSMITH_HAS_ASYNC_COPY && skew % 4 == 0) {
    copy_chunks<Async, 4>(me, to + head, from + head, body);
  } else if (body != 0) {
    const auto* const source = reinterpret_cast<const chunk<16>*>(from + head - skew);
    store_each(me, reinterpret_cast<chunk<16>*>(to + head), body / 16, [source, skew](size_t i) {
      return shifted(read_chunk(source + i), read_chunk(source + i + 1), skew);
    });
  }

  CUSMITH_NO_UNROLL
  for (size_t i = me.rank; i < bytes - body; i += me.size) {
    const size_t at = i < head ? i : i + body;
    to[at] = from[at];
  }
}

/// Whether the ranges share some bytes but not all. Ranges in two address spaces share none, which
/// the compiler mostly knows.
CUSMITH_FUNCTION bool overlap(const void* to, const void* from, size_t bytes) {
  const size_t distance =
      smaller(address_of(to) - address_of(from), address_of(from) - address_of(to));
  return !either(in_shared(to) != in_shared(from), distance == 0 || distance >= bytes);
}

template <bool Async, class Size>
CUSMITH_FUNCTION void copy_bytes(member me, void* destination, const void* source, Size size) {
  static_assert(!is_floating<Size>, "a copy's size is a number of bytes, not a float");
  constexpr size_t alignment = promised_alignment<Size>;
  auto* const to = static_cast<u8*>(destination);
  const auto* const from = static_cast<const u8*>(source);
  const auto bytes = static_cast<size_t>(size);
  CUSMITH_REQUIRE(has_alignment(to, alignment) && has_alignment(from, alignment),
                  "an address lacks the alignment that the copy's size promises");
  if constexpr (alignment >= 4) {
    constexpr size_t width = smaller(alignment, 16);
    const size_t body = bytes / width * width;
    copy_chunks<Async, width>(me, to, from, body);
    // This folds away wherever the compiler can tell that the size is a multiple.
    CUSMITH_NO_UNROLL
    for (u32 i = me.rank; i < bytes % width; i += me.size) to[body + i] = from[body + i];
  } else {
    copy_unaligned<Async>(me, to, from, bytes);
  }
}

}  // namespace cusmith::detail
