// Two-dimensional arrays that are laid out for the banks of shared memory.
#pragma once

#include "aligned_buffer.cuh"

namespace cusmith {
namespace detail {

template <class Row, class Column>
using if_either_is_float = enable_if<is_floating<Row> || is_floating<Column>>;

/// A class, so that its error comes before any about a missing buffer.
template <bool Wide>
struct has_pieces {
  static_assert(Wide,
                "cusmith: this tile has no 16-byte pieces: declare it under 'shared_memory.tiles' "
                "in the config, with row_vectors or column_vectors in its 'access'");
  static constexpr bool value = true;
};

}  // namespace detail

/// What every tile has. `Tile` derives from it, and gives the `offset` of each element. Where it is
/// `Wide`, it is reached 16 bytes at a time.
template <class Tile, class T, int Rows, int Columns, detail::size_t Bytes, detail::size_t Align,
          bool Wide = false>
class basic_tile {  // NOLINT(bugprone-crtp-constructor-accessibility): a tile is an aggregate.
  static_assert(Rows > 0 && Columns > 0, "a tile needs a row and a column");

 public:
  using value_type = T;

  static constexpr int kRows = Rows;
  static constexpr int kColumns = Columns;

  CUSMITH_FUNCTION T& operator()(unsigned int row, unsigned int column) {
    return data()[checked_offset(row, column)];
  }
  CUSMITH_FUNCTION const T& operator()(unsigned int row, unsigned int column) const {
    return data()[checked_offset(row, column)];
  }
  template <class Row, class Column, detail::if_either_is_float<Row, Column> = 0>
  void operator()(Row an_index_is_no_float, Column) const = delete;
  template <class Row, class Column, detail::if_either_is_float<Row, Column> = 0>
  void operator()(Row an_index_is_no_float, Column) = delete;

  /// Where `offset` counts from.
  CUSMITH_FUNCTION T* data() { return reinterpret_cast<T*>(units_); }
  CUSMITH_FUNCTION const T* data() const { return reinterpret_cast<const T*>(units_); }

  /// The 16 bytes from a column that is a multiple of their elements, as an aligned_buffer.
  CUSMITH_FUNCTION auto load(unsigned int row, unsigned int column) const {
    static_assert(detail::has_pieces<Wide>::value);
    aligned_buffer<T, 16 / sizeof(T)> piece;
    piece.load_aligned(data() + checked_offset(row, column));
    return piece;
  }
  CUSMITH_FUNCTION void store(unsigned int row, unsigned int column,
                              const aligned_buffer<T, 16 / sizeof(T)>& piece) {
    static_assert(detail::has_pieces<Wide>::value);
    piece.store_aligned(data() + checked_offset(row, column));
  }
  template <class Row, class Column, detail::if_either_is_float<Row, Column> = 0>
  void load(Row an_index_is_no_float, Column) const = delete;
  template <class Row, class Column, detail::if_either_is_float<Row, Column> = 0>
  void store(Row an_index_is_no_float, Column, const aligned_buffer<T, 16 / sizeof(T)>&) = delete;

 private:
  CUSMITH_FUNCTION static unsigned int checked_offset(unsigned int row, unsigned int column) {
    CUSMITH_REQUIRE(row < detail::u32{Rows} && column < detail::u32{Columns},
                    "a tile's index is out of bounds");
    return Tile::offset(row, column);
  }

  static constexpr detail::size_t unit = detail::smaller(Align, 16);

  alignas(Align) detail::chunk<unit> units_[Bytes / unit];
};

namespace detail {

CUSMITH_FUNCTION constexpr size_t odd_multiple(size_t least, size_t unit) {
  return ((least + unit - 1) / unit | 1) * unit;
}

/// The largest power of two that divides `bytes`.
CUSMITH_FUNCTION constexpr size_t alignment_of_size(size_t bytes) { return bytes & (0 - bytes); }

/// Each row takes an odd number of `Unit` bytes: one bank, or one element if that is wider. Then
/// the elements of a column that are served together (32, 16 or 8) lie in different banks, in a
/// tile of any shape, and a row stays contiguous.
template <class T, int Rows, int Columns, size_t Unit>
struct padded_tile
    : basic_tile<padded_tile<T, Rows, Columns, Unit>, T, Rows, Columns,
                 Rows * odd_multiple(Columns * sizeof(T), Unit), alignment_of_size(Unit)> {
  /// Elements from one row to the next.
  static constexpr int kStride = odd_multiple(Columns * sizeof(T), Unit) / sizeof(T);
  static constexpr int kContiguousBytes = alignment_of_size(Unit);

  CUSMITH_FUNCTION static constexpr u32 offset(u32 row, u32 column) {
    return row * kStride + column;
  }
};

}  // namespace detail

namespace shared {

/// What is left where no header has specialized it. It has the members, so that the error which
/// says what to add is the only one.
template <class T, int Rows, int Columns>
struct tile : detail::padded_tile<T, Rows, Columns, detail::round_up(sizeof(T), 4)> {
  static_assert(
      detail::never<T>,
      "cusmith: add the tile's type to 'types' under 'shared_memory' in the config, and include "
      "shared.cuh or the type's header in shared/");
};

}  // namespace shared
}  // namespace cusmith
