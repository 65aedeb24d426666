// What a buffer of packed integers has in place of `T&` and `T*`.
#pragma once

#include "../../detail/arithmetic/operands.cuh"
#include "../../detail/arithmetic/packed_int.cuh"
#include "../../detail/platform/bit_fields.cuh"
#include "../../detail/platform/iterator_tag.cuh"
#include "../../options.cuh"

namespace cusmith::detail {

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

  /// Changes only this element's bits, so threads within the scope may write its neighbours
  /// meanwhile.
  template <class Scope = device_t>
  CUSMITH_FUNCTION void set(T value, Scope = {}) const {
    static_assert(is_scope<Scope>, "after its value a packed write takes a scope");
    using scope = conditional<is_any_of<Scope, block_t, cluster_t, system_t>, Scope, device_t>;
    write_bits(bytes_, bit(), element_mask<T>, static_cast<u32>(int{value}), scope{});
  }

  CUSMITH_FUNCTION const packed_reference& operator=(T value) const {
    set(value);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the element, not the proxy.
  CUSMITH_FUNCTION const packed_reference& operator=(const packed_reference& other) const {
    return *this = other.get();
  }

  CUSMITH_FUNCTION friend void swap(packed_reference a, packed_reference b) noexcept {
    const T first = a;
    a = b;
    b = first;
  }
  CUSMITH_FUNCTION friend void swap(packed_reference a, T& b) noexcept {
    const T first = a;
    a = b;
    b = first;
  }
  CUSMITH_FUNCTION friend void swap(T& a, packed_reference b) noexcept { swap(b, a); }

 private:
  CUSMITH_FUNCTION size_t bit() const { return index_ * bits_of<T>; }

  Byte* bytes_;
  size_t index_;
};

/// A random-access iterator. Only those into one buffer can be ordered or subtracted.
template <class T, class Byte>
class packed_pointer {
  using self = packed_pointer;

 public:
  using iterator_category = random_access_tag;
  using value_type = T;
  using difference_type = ptrdiff_t;
  using reference = packed_reference<T, Byte>;
  using pointer = void;

  packed_pointer() = default;
  CUSMITH_FUNCTION packed_pointer(Byte* bytes, ptrdiff_t index) : bytes_(bytes), index_(index) {}

  /// From one that can also write.
  template <class Other, enable_if<is_same<const Other, Byte>> = 0>
  CUSMITH_FUNCTION packed_pointer(packed_pointer<T, Other> other)
      : bytes_(other.bytes_), index_(other.index_) {}

  CUSMITH_FUNCTION reference operator*() const { return {bytes_, static_cast<size_t>(index_)}; }
  CUSMITH_FUNCTION reference operator[](ptrdiff_t n) const { return *(*this + n); }

  CUSMITH_FUNCTION self operator+(ptrdiff_t n) const { return {bytes_, index_ + n}; }
  CUSMITH_FUNCTION self operator-(ptrdiff_t n) const { return {bytes_, index_ - n}; }
  CUSMITH_FUNCTION self& operator+=(ptrdiff_t n) { return *this = *this + n; }
  CUSMITH_FUNCTION self& operator-=(ptrdiff_t n) { return *this = *this - n; }
  CUSMITH_FUNCTION self& operator++() { return *this += 1; }
  CUSMITH_FUNCTION self& operator--() { return *this -= 1; }
  CUSMITH_FUNCTION self operator++(int) { return ++*this - 1; }
  CUSMITH_FUNCTION self operator--(int) { return --*this + 1; }

  // As with a real pointer, a float is no offset.
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator[](Float) const = delete;
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator+(Float) const = delete;
  template <class Float, enable_if<is_floating<Float>> = 0>
  void operator-(Float) const = delete;

  CUSMITH_FUNCTION friend self operator+(ptrdiff_t n, self at) { return at + n; }
  CUSMITH_FUNCTION friend ptrdiff_t operator-(self a, self b) { return a.index_ - b.index_; }
  CUSMITH_FUNCTION friend bool operator<(self a, self b) { return a.index_ < b.index_; }
  CUSMITH_FUNCTION friend bool operator>(self a, self b) { return b < a; }
  CUSMITH_FUNCTION friend bool operator<=(self a, self b) { return !(b < a); }
  CUSMITH_FUNCTION friend bool operator>=(self a, self b) { return !(a < b); }
  CUSMITH_FUNCTION friend bool operator!=(self a, self b) { return !(a == b); }
  CUSMITH_FUNCTION friend bool operator==(self a, self b) {
    return a.bytes_ == b.bytes_ && a.index_ == b.index_;
  }

 private:
  friend class packed_pointer<T, const u8>;

  Byte* bytes_ = nullptr;
  ptrdiff_t index_ = 0;
};

}  // namespace cusmith::detail
