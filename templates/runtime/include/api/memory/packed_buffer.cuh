// Buffers of integers narrower than a byte, lowest bits first.
#pragma once

#include "../../detail/platform/bit_fields.cuh"
#include "aligned_buffer.cuh"

namespace cusmith::detail {

/// An integer of `Bits` bits. It keeps the low bits of what it is made from.
template <int Bits, bool Signed>
class packed_int {
 public:
  packed_int() = default;
  CUSMITH_FUNCTION constexpr explicit packed_int(int value)
      : bits_(static_cast<u8>(value & ((1 << Bits) - 1))) {}

  CUSMITH_FUNCTION constexpr operator int() const {
    constexpr int sign = Signed ? 1 << (Bits - 1) : 0;
    return (bits_ ^ sign) - sign;
  }

 private:
  u8 bits_;
};

template <int Bits, bool Signed>
inline constexpr size_t bits_of<packed_int<Bits, Signed>> = Bits;

template <class T>
inline constexpr u32 element_mask = ~(~0U << bits_of<T>);

/// Stands for one element. `Byte` is const for one that can only be read.
template <class T, class Byte>
class packed_reference {
 public:
  CUSMITH_FUNCTION packed_reference(Byte* bytes, size_t index) : bytes_(bytes), index_(index) {}
  packed_reference(const packed_reference&) = default;

  CUSMITH_FUNCTION T get() const { return T(static_cast<int>(read_bits(bytes_, bit()))); }
  CUSMITH_FUNCTION operator T() const { return get(); }
  CUSMITH_FUNCTION operator int() const { return get(); }

  /// Changes only this element's bits, so other threads may write its neighbours meanwhile.
  CUSMITH_FUNCTION const packed_reference& operator=(T value) const {
    write_bits(bytes_, bit(), element_mask<T>, static_cast<u32>(int{value}));
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the element, not the proxy.
  CUSMITH_FUNCTION const packed_reference& operator=(const packed_reference& other) const {
    return *this = other.get();
  }

 private:
  CUSMITH_FUNCTION size_t bit() const { return index_ * bits_of<T>; }

  Byte* bytes_;
  size_t index_;
};

/// What a packed buffer has in place of a `T*`.
template <class T, class Byte>
class packed_pointer {
 public:
  using reference = packed_reference<T, Byte>;

  CUSMITH_FUNCTION packed_pointer(Byte* bytes, ptrdiff_t index) : bytes_(bytes), index_(index) {}

  CUSMITH_FUNCTION reference operator*() const { return {bytes_, static_cast<size_t>(index_)}; }
  CUSMITH_FUNCTION reference operator[](ptrdiff_t n) const { return *(*this + n); }
  CUSMITH_FUNCTION packed_pointer operator+(ptrdiff_t n) const { return {bytes_, index_ + n}; }
  CUSMITH_FUNCTION packed_pointer operator-(ptrdiff_t n) const { return {bytes_, index_ - n}; }
  CUSMITH_FUNCTION ptrdiff_t operator-(packed_pointer other) const { return index_ - other.index_; }
  CUSMITH_FUNCTION packed_pointer& operator++() { return *this = *this + 1; }
  CUSMITH_FUNCTION packed_pointer& operator--() { return *this = *this - 1; }
  CUSMITH_FUNCTION packed_pointer operator++(int) { return ++*this - 1; }
  CUSMITH_FUNCTION packed_pointer operator--(int) { return --*this + 1; }
  CUSMITH_FUNCTION bool operator!=(packed_pointer other) const { return !(*this == other); }
  CUSMITH_FUNCTION bool operator==(packed_pointer other) const {
    return bytes_ == other.bytes_ && index_ == other.index_;
  }

 private:
  Byte* bytes_;
  ptrdiff_t index_;
};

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
