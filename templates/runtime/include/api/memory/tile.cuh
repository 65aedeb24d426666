// Two-dimensional arrays whose rows and columns are both free of bank conflicts.
#pragma once

#include "../../detail/platform/words.cuh"

namespace cusmith {

namespace shared {

template <class T, int Rows, int Columns>
struct tile {
  static_assert(detail::never<T>, "no such tile was generated: add its type to `shared_memory`");
};

}  // namespace shared

namespace detail {

/// Each row takes an odd number of `Unit` bytes: one bank, or one element if that is wider. Then
/// the elements of a column that are served together (32, 16 or 8) lie in different banks. Padding
/// costs a little memory, but unlike a swizzle no instruction, and a row stays contiguous.
template <class T, int Rows, int Columns, size_t Unit>
class padded_tile {
  static_assert(Rows > 0 && Columns > 0, "a tile needs a row and a column");

 public:
  using value_type = T;

  static constexpr int kRows = Rows;
  static constexpr int kColumns = Columns;
  /// Elements from one row to the next.
  static constexpr int kStride = (round_up(Columns * sizeof(T), Unit) | Unit) / sizeof(T);

  CUSMITH_FUNCTION T& operator()(u32 row, u32 column) {
    return reinterpret_cast<T*>(units_)[offset(row, column)];
  }
  CUSMITH_FUNCTION const T& operator()(u32 row, u32 column) const {
    return reinterpret_cast<const T*>(units_)[offset(row, column)];
  }

 private:
  CUSMITH_FUNCTION static u32 offset(u32 row, u32 column) {
    CUSMITH_REQUIRE(row < u32{Rows} && column < u32{Columns}, "a tile's index is out of bounds");
    return row * kStride + column;
  }

  chunk<Unit> units_[Rows * (kStride * sizeof(T) / Unit)];
};

}  // namespace detail
}  // namespace cusmith
