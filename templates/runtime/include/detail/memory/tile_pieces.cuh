// How a block shares out the pieces of a tile. Within a row, places are counted in bytes.
#pragma once

#include "../platform/block.cuh"
#include "../platform/words.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

/// The part of a matrix that a tile covers: `rows` rows of `bytes` bytes.
template <class Byte>
struct corner {
  CUSMITH_DEVICE Byte* row(u32 index) const { return first + index * pitch; }
  /// Whether every row starts on a multiple of `width`.
  CUSMITH_DEVICE bool is_aligned(u32 width) const {
    return (address_of(first) | static_cast<size_t>(pitch)) % width == 0;
  }
  /// Whether every row ends on one too.
  CUSMITH_DEVICE bool is_made_of(u32 width) const {
    return is_aligned(width) && bytes % width == 0;
  }

  Byte* first;
  ptrdiff_t pitch;
  u32 rows;
  u32 bytes;
};

/// An unsigned count with its top bit set is a difference that went below zero, as `rows - top`
/// does beyond the matrix.
template <class Count>
CUSMITH_DEVICE u32 clamped(Count given, u32 most) {
  using promoted = decltype(+given);
  static_assert(promoted{1} / 2 == 0, "rows and columns are counted by integers");
  promoted count = given;
  if constexpr (static_cast<promoted>(-1) > promoted{1}) {
    const auto top_bits = static_cast<u32>(count >> (sizeof count * 8 - 2));
    // These could as well be true counts. A matrix with more has a corner that comes here too.
    CUSMITH_ENSURE(sizeof count > 4 || top_bits != 2,
                   "a tile's copy needs a 64-bit type for 2^31 rows or columns");
    if (top_bits >= 2) count = 0;
  }
  return static_cast<u32>(smaller(larger(count, 0), static_cast<promoted>(most)));
}

template <class Tile, class Byte, class T, class Rows, class Columns>
CUSMITH_DEVICE corner<Byte> corner_of(T* first, ptrdiff_t pitch, Rows rows, Columns columns) {
  return {reinterpret_cast<Byte*>(first), pitch * ptrdiff_t{sizeof(T)}, clamped(rows, Tile::kRows),
          clamped(columns, Tile::kColumns) * u32{sizeof(T)}};
}

/// A tile as rows of pieces, which are contiguous and aligned. The last may reach into padding.
template <class Tile>
struct pieces_of {
  using element = typename Tile::value_type;

  static constexpr u32 size = sizeof(element);
  static constexpr u32 width =
      Tile::kContiguousBytes < 4 ? alignof(element) : Tile::kContiguousBytes;
  static constexpr u32 row_bytes = round_up(Tile::kColumns * size, width);
  static constexpr u32 across = row_bytes / width;
  /// What any row of a matrix is aligned to.
  static constexpr u32 grain = smaller(u32{alignof(element)}, width);

  /// Whether rows that are so far apart are swizzled alike. Any swizzle repeats after 32 rows.
  CUSMITH_FUNCTION static constexpr bool repeats_after(u32 rows) {
    for (u32 row = 0; row < 32; ++row) {
      if (Tile::offset(row + rows, 0) != Tile::offset(row, 0) + Tile::offset(rows, 0)) return false;
    }
    return true;
  }

  template <u32 Width = width>
  CUSMITH_DEVICE static chunk<Width>& at(const Tile& tile, u32 row, u32 x) {
    const auto* const start =
        reinterpret_cast<const u8*>(tile.data() + Tile::offset(row, x / size));
    return *reinterpret_cast<chunk<Width>*>(const_cast<u8*>(start) + x % size);
  }
};

/// Calls `visit(x, row, step)` for this thread's share of rows of `Bytes`: the `Width` bytes at `x`
/// in every `step`-th row from `row`. A thread that keeps its column finds its addresses by adding.
template <u32 Bytes, u32 Width, class Visit>
CUSMITH_DEVICE void share_out(Visit visit) {
  constexpr u32 across = Bytes / Width;
  const u32 step = larger(block::size() / across, 1);
  const u32 row = block::rank() / across;
  if (row >= step) return;
  CUSMITH_NO_UNROLL
  for (u32 x = block::rank() % across * Width; x < Bytes; x += block::size() * Width) {
    visit(x, row, step);
  }
}

/// Loads go out so many at a time, since the compiler moves none above a store that might alias it.
inline constexpr u32 rows_in_batch = 4;

/// Copies what lies before each row's first aligned piece in the matrix, and after its last.
/// `from(row, x)` and `to(row, x)` give the chunks there.
template <class Tile, class Byte, class From, class To>
CUSMITH_DEVICE void copy_ends(corner<Byte> matrix, From from, To to) {
  constexpr u32 width = pieces_of<Tile>::width;
  constexpr u32 grain = pieces_of<Tile>::grain;
  if (matrix.is_made_of(width)) return;
  share_out<width, grain>([&](u32 slot, u32 top, u32 step) {
    // A row's two ends make up one piece, or up to two if its length is ragged.
    CUSMITH_NO_UNROLL
    for (; slot < width + matrix.bytes % width; slot += width) {
      CUSMITH_NO_UNROLL
      for (u32 first = top; first < matrix.rows; first += rows_in_batch * step) {
        chunk<grain> loaded[rows_in_batch];
        u32 x[rows_in_batch];
        CUSMITH_UNROLL
        for (u32 i = 0; i < rows_in_batch; ++i) {
          const u32 row = first + i * step;
          const u32 head = static_cast<u32>(0 - address_of(matrix.row(row))) % width;
          const u32 body = (larger(matrix.bytes, head) - head) / width * width;
          x[i] = row >= matrix.rows ? matrix.bytes : slot + (slot < head ? 0 : body);
          if (x[i] < matrix.bytes) loaded[i] = *from(row, x[i]);
        }
        CUSMITH_UNROLL
        for (u32 i = 0; i < rows_in_batch; ++i) {
          if (x[i] < matrix.bytes) *to(first + i * step, x[i]) = loaded[i];
        }
      }
    }
  });
}

/// Whether `each_piece` suits so many threads: a row takes no more, and each has few pieces.
template <u32 Threads, class Tile>
inline constexpr bool unrolls = Threads / pieces_of<Tile>::across * 32 >= Tile::kRows;

/// Calls `visit(piece, address, present)` for a matrix that is made of aligned pieces, on the
/// block's first `Threads`. With their number known the loop unrolls, and the addresses in the tile
/// differ by constants.
template <u32 Threads, class Tile, class Byte, class Visit>
CUSMITH_DEVICE void each_piece(const Tile& tile, corner<Byte> matrix, u32 rank, Visit visit) {
  using pieces = pieces_of<Tile>;
  constexpr u32 step = Threads / pieces::across;
  constexpr bool repeats = pieces::repeats_after(step);
  if (rank >= step * pieces::across) return;
  const u32 first = rank / pieces::across;
  const u32 x = rank % pieces::across * pieces::width;
  const int rows = x < matrix.bytes ? static_cast<int>(matrix.rows - first) : 0;
  Byte* address = matrix.row(first) + x;
  CUSMITH_UNROLL
  for (int down = 0; down < Tile::kRows; down += step, address += step * matrix.pitch) {
    if (down + step > Tile::kRows && first + down >= Tile::kRows) break;
    auto* const piece =
        repeats ? &pieces::at(tile, first, x) + Tile::offset(down, 0) * pieces::size / pieces::width
                : &pieces::at(tile, first + down, x);
    visit(piece, address, down < rows);
  }
}

/// Whether a caller's promise of `Threads` and of aligned 16 bytes leads to `each_piece`. Other
/// tiles are copied as if there were none.
template <u32 Threads, class Tile>
inline constexpr bool takes_promise = (unrolls<Threads, Tile> && pieces_of<Tile>::width == 16 &&
                                       pieces_of<Tile>::size * Tile::kColumns % 16 == 0);

template <u32 Threads, class Tile, class Byte, class Visit>
CUSMITH_DEVICE void each_promised_piece(const Tile& tile, corner<Byte> matrix, Visit visit) {
  using pieces = pieces_of<Tile>;
  CUSMITH_ENSURE(both(block::size() == Threads, matrix.is_made_of(pieces::width)),
                 "the block's size or the matrix's alignment is not what whole_pieces promises");
  each_piece<Threads>(tile, matrix, block::rank() % Threads, visit);
}

/// `each_piece`, if it suits this block and this matrix.
template <class Tile, class Byte, class Visit>
CUSMITH_DEVICE bool try_each_piece(const Tile& tile, corner<Byte> matrix, Visit visit) {
  if (!matrix.is_made_of(pieces_of<Tile>::width)) return false;
  if constexpr (unrolls<256, Tile>) {
    if (block::size() >= 256) return each_piece<256>(tile, matrix, block::rank(), visit), true;
  }
  if constexpr (unrolls<128, Tile>) {
    if (block::size() >= 128) return each_piece<128>(tile, matrix, block::rank(), visit), true;
  }
  return false;
}

}  // namespace cusmith::detail

#endif  // __CUDACC__
