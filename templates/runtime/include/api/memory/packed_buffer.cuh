// Buffers of integers narrower than a byte, lowest bits first.
#pragma once

#include "aligned_buffer.cuh"
#include "packed_pointer.cuh"

namespace cusmith::detail {

template <class T, int N, int Align>
class packed_buffer : public buffer_storage<T, N, Align> {
 public:
  using pointer = packed_pointer<T, u8>;
  using const_pointer = packed_pointer<T, const u8>;
  using reference = typename pointer::reference;
  using const_reference = typename const_pointer::reference;
  using iterator = pointer;
  using const_iterator = const_pointer;
  /// The same elements with only a word's alignment.
  using Array = packed_buffer<T, N, 4>;

  static constexpr int kPerWord = 32 / bits_of<T>;
  static constexpr int kWords = (N + kPerWord - 1) / kPerWord;

  CUSMITH_FUNCTION pointer data() { return {this->raw_data(), 0}; }
  CUSMITH_FUNCTION const_pointer data() const { return {this->raw_data(), 0}; }

  CUSMITH_FUNCTION reference operator[](size_t index) { return data()[checked(index, N)]; }
  CUSMITH_FUNCTION const_reference operator[](size_t index) const {
    return data()[checked(index, N)];
  }
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator[](Float an_index_is_no_float) const = delete;
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator[](Float an_index_is_no_float) = delete;

  CUSMITH_FUNCTION iterator begin() { return data(); }
  CUSMITH_FUNCTION iterator end() { return data() + N; }
  CUSMITH_FUNCTION const_iterator begin() const { return data(); }
  CUSMITH_FUNCTION const_iterator end() const { return data() + N; }

  /// `kPerWord` elements by one plain access, for a thread that owns them all.
  CUSMITH_FUNCTION u32& word(size_t index) {
    return reinterpret_cast<u32*>(this->raw_data())[checked(index, kWords)];
  }
  CUSMITH_FUNCTION u32 word(size_t index) const {
    return reinterpret_cast<const u32*>(this->raw_data())[checked(index, kWords)];
  }
  template <class Float, enable_if<is_floating<Float>> = 0>
  void word(Float an_index_is_no_float) const = delete;
  template <class Float, enable_if<is_floating<Float>> = 0>
  void word(Float an_index_is_no_float) = delete;

  CUSMITH_FUNCTION void fill(T value) {
    constexpr u32 mask = element_mask<T>;
    for (int i = 0; i != kWords; ++i) word(i) = ~0U / mask * (static_cast<u32>(int{value}) & mask);
  }

  /// Copies `kBytes` whole bytes, at any address.
  CUSMITH_FUNCTION void load(const void* source) { this->move(this->raw_data(), source, source); }
  CUSMITH_FUNCTION void store(void* destination) const {
    this->move(destination, this->raw_data(), destination);
  }

  /// The same by the widest accesses, at an address that must be a multiple of `Align`.
  CUSMITH_FUNCTION void load_aligned(const void* source) {
    this->move_aligned(this->raw_data(), source, source);
  }
  CUSMITH_FUNCTION void store_aligned(void* destination) const {
    this->move_aligned(destination, this->raw_data(), destination);
  }

 private:
  CUSMITH_FUNCTION static ptrdiff_t checked(size_t index, size_t count) {
    CUSMITH_REQUIRE(index < count, "a buffer's index is out of bounds");
    return static_cast<ptrdiff_t>(index);
  }
};

}  // namespace cusmith::detail
