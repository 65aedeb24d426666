// The members of aligned_buffer. A type's header specializes it for the configured alignments.
#pragma once

#include "../../common.cuh"
#include "../../detail/arithmetic/operands.cuh"
#include "../../detail/platform/copy_chunk.cuh"
#include "../../detail/platform/numbers.cuh"
#include "packed_types.cuh"

namespace cusmith {
namespace detail {

/// The bytes of the widest load or store.
inline constexpr size_t widest_access = CUSMITH_HAS_WIDE_ACCESSES ? 32 : 16;

/// Copies between addresses that are multiples of `Width`, with narrower accesses for the tail.
template <size_t Bytes, size_t Width>
CUSMITH_FUNCTION void move_chunks(void* destination, const void* source) {
  constexpr size_t count = Bytes / Width;
  auto* const to = static_cast<chunk<Width>*>(destination);
  const auto* const from = static_cast<const chunk<Width>*>(source);
  if constexpr (count > 32) {
    for (size_t i = 0; i < count; ++i) copy_chunk(to + i, from + i);
  } else if constexpr (count > 0) {
    CUSMITH_UNROLL
    for (size_t i = 0; i < count; ++i) copy_chunk(to + i, from + i);
  }
  if constexpr (Bytes % Width != 0) move_chunks<Bytes % Width, Width / 2>(to + count, from + count);
}

/// What plain and packed buffers share. It holds raw chunks, not `T`, so it is trivial for any `T`.
/// A buffer of bytes or packed integers is padded to whole words, since atomics work on those.
template <class T, int N, int Align>
class buffer_storage {
  static_assert(N >= 0, "a buffer's count can't be negative");

 public:
  using Storage = u8;
  using value_type = T;
  using size_type = size_t;
  using difference_type = ptrdiff_t;

  static constexpr int kCount = N;
  static constexpr int kAlign = Align;
  static constexpr int kBytes = static_cast<int>((bits_of<T> * N + 7) / 8);

  CUSMITH_FUNCTION Storage* raw_data() { return reinterpret_cast<Storage*>(units_); }
  CUSMITH_FUNCTION const Storage* raw_data() const {
    return reinterpret_cast<const Storage*>(units_);
  }

  CUSMITH_FUNCTION constexpr bool empty() const { return N == 0; }
  CUSMITH_FUNCTION constexpr size_type size() const { return N; }
  CUSMITH_FUNCTION constexpr size_type max_size() const { return N; }

 protected:
  /// The widest access that the buffer's alignment and size allow.
  CUSMITH_FUNCTION static constexpr size_t widest() {
    size_t width = smaller(widest_access, Align);
    while (width > larger(alignof(T), kBytes)) width /= 2;
    return width;
  }

  /// `outside` is `to` or `from`: the one that isn't this buffer, and so may be less aligned.
  CUSMITH_FUNCTION static void move(void* to, const void* from, const void* outside) {
    CUSMITH_REQUIRE(has_alignment(outside, alignof(T)), "an address is not aligned for its type");
    if (has_alignment(outside, widest())) return move_chunks<kBytes, widest()>(to, from);
    if constexpr (alignof(T) < 16 && widest() > 16) {
      if (has_alignment(outside, 16)) return move_chunks<kBytes, 16>(to, from);
    }
    if constexpr (alignof(T) < 4 && widest() > 4) {
      if (has_alignment(outside, 4)) return move_chunks<kBytes, 4>(to, from);
    }
    move_chunks<kBytes, alignof(T)>(to, from);
  }

  CUSMITH_FUNCTION static void move_aligned(void* to, const void* from, const void* outside) {
    CUSMITH_REQUIRE(has_alignment(outside, Align), "an address lacks the buffer's alignment");
    move_chunks<kBytes, widest()>(to, from);
  }

 private:
  static constexpr size_t unit = sizeof(T) == 1 ? 4 : alignof(T);

  alignas(larger(unit, Align)) chunk<unit> units_[larger((kBytes + unit - 1) / unit, 1)];
};

template <class T, int N, int Align>
class buffer : public buffer_storage<T, N, Align> {
 public:
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = pointer;
  using const_iterator = const_pointer;
  /// The same elements with only their own alignment.
  using Array = buffer<T, N, alignof(T)>;

  CUSMITH_FUNCTION pointer data() { return reinterpret_cast<pointer>(this->raw_data()); }
  CUSMITH_FUNCTION const_pointer data() const {
    return reinterpret_cast<const_pointer>(this->raw_data());
  }

  CUSMITH_FUNCTION reference operator[](size_t index) { return data()[checked(index)]; }
  CUSMITH_FUNCTION const_reference operator[](size_t index) const { return data()[checked(index)]; }
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator[](Float an_index_is_no_float) const = delete;
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator[](Float an_index_is_no_float) = delete;

  CUSMITH_FUNCTION iterator begin() { return data(); }
  CUSMITH_FUNCTION iterator end() { return data() + N; }
  CUSMITH_FUNCTION const_iterator begin() const { return data(); }
  CUSMITH_FUNCTION const_iterator end() const { return data() + N; }

  CUSMITH_FUNCTION void fill(T value) {
    for (int i = 0; i != N; ++i) data()[i] = value;
  }

  /// Copies all N elements, at any address that is right for a `T`: wide accesses if it allows.
  CUSMITH_FUNCTION void load(const T* source) {
    const auto* const from = static_cast<const void*>(source);
    this->move(this->raw_data(), from, from);
  }
  CUSMITH_FUNCTION void store(T* destination) const {
    auto* const to = static_cast<void*>(destination);
    this->move(to, this->raw_data(), to);
  }

  /// The same by the widest accesses, at an address that must be a multiple of `Align`.
  CUSMITH_FUNCTION void load_aligned(const T* source) {
    const auto* const from = static_cast<const void*>(source);
    this->move_aligned(this->raw_data(), from, from);
  }
  CUSMITH_FUNCTION void store_aligned(T* destination) const {
    auto* const to = static_cast<void*>(destination);
    this->move_aligned(to, this->raw_data(), to);
  }

 private:
  CUSMITH_FUNCTION static size_t checked(size_t index) {
    CUSMITH_REQUIRE(in_bounds(index, N), "a buffer's index is out of bounds");
    return index;
  }
};

/// A class apart, since clang takes the members from one whose own assertion has failed.
template <class T, bool Const = is_same<T, const T>>
struct missing_buffer {
  static_assert(!Const, "cusmith: a buffer's elements can't be const");
  static_assert(Const,
                "cusmith: add this type and alignment to 'buffers' in the config, and #include "
                "<cusmith/buffer.cuh> or the type's own header");
};

}  // namespace detail

/// What is left where no header has specialized it. It has the members, so that the error which
/// says what to add is the only one.
template <class T, int N, int Align = 16>
struct aligned_buffer : detail::buffer<T, N, alignof(T)> {
  static_assert(sizeof(detail::missing_buffer<T>) != 0);
};

}  // namespace cusmith
