// How a block loads and stores a tile, by the widest accesses that the matrix's alignment allows.
#pragma once

#include "../platform/async_copy.cuh"
#include "../platform/copy_chunk.cuh"
#include "shifting.cuh"
#include "tile_pieces.cuh"

#ifdef __CUDACC__

namespace cusmith::detail {

#if CUSMITH_HAS_ASYNC_COPY
/// For a matrix that is made of aligned `Width` bytes. A thread starts a piece's worth of them in
/// each of its rows, spread so that neighbouring lanes take neighbouring bytes.
template <u32 Width, class Tile>
CUSMITH_DEVICE void start_pieces(Tile& tile, corner<const u8> matrix) {
  using pieces = pieces_of<Tile>;
  constexpr u32 apart = pieces::row_bytes / (pieces::width / Width);
  share_out<apart, Width>([&](u32 x, u32 row, u32 step) {
    const u8* from = matrix.row(row) + x;
    CUSMITH_NO_UNROLL
    for (; row < Tile::kRows; row += step, from += step * matrix.pitch) {
      CUSMITH_UNROLL
      for (u32 along = 0; along < pieces::row_bytes; along += apart) {
        start_copy_or_zeros<Width>(&pieces::template at<Width>(tile, row, x + along), from + along,
                                   row < matrix.rows && x + along < matrix.bytes);
      }
    }
  });
}

struct start_piece {
  template <size_t Width>
  CUSMITH_DEVICE void operator()(chunk<Width>* to, const u8* from, bool present) const {
    start_copy_or_zeros<Width>(to, from, present);
  }
};
#endif

struct store_piece {
  template <size_t Width>
  CUSMITH_DEVICE void operator()(const chunk<Width>* from, u8* to, bool present) const {
    if (present) copy_chunk(reinterpret_cast<chunk<Width>*>(to), from);
  }
};

/// Through registers, at any alignment. Each piece is cut from the two aligned ones around it,
/// which count as zero unless they lie wholly in the matrix. Then the rows' ends are filled in.
template <class Tile>
CUSMITH_DEVICE void load_pieces(Tile& tile, corner<const u8> matrix) {
  using pieces = pieces_of<Tile>;
  constexpr u32 width = pieces::width;
  constexpr bool skews = pieces::grain < width;
  share_out<pieces::row_bytes, width>([&](u32 x, u32 first, u32 step) {
    CUSMITH_NO_UNROLL
    for (; first < Tile::kRows; first += rows_in_batch * step) {
      chunk<width> low[rows_in_batch] = {};
      chunk<width> high[rows_in_batch] = {};
      u32 skew[rows_in_batch];
      CUSMITH_UNROLL
      for (u32 i = 0; i < rows_in_batch; ++i) {
        const u32 row = first + i * step;
        const u8* const start = matrix.row(row) + x;
        skew[i] = skews ? static_cast<u32>(address_of(start)) % width : 0;
        const auto* const from = reinterpret_cast<const chunk<width>*>(start - skew[i]);
        const u32 end = row < matrix.rows ? matrix.bytes + skew[i] : 0;
        if (x >= skew[i] && x + width <= end) copy_chunk(low + i, from);
        if (skew[i] != 0 && x + 2 * width <= end) copy_chunk(high + i, from + 1);
      }
      CUSMITH_UNROLL
      for (u32 i = 0; i < rows_in_batch; ++i) {
        if (first + i * step >= Tile::kRows) continue;
        chunk<width> piece = low[i];
        if constexpr (skews) {
          // Rounding changes nothing, but shows the compiler which shifts it can leave out.
          piece = shifted(piece, high[i], skew[i] / pieces::grain * pieces::grain);
        }
        copy_chunk(&pieces::at(tile, first + i * step, x), &piece);
      }
    }
  });
  if constexpr (skews) {
    block::sync();
    copy_ends<Tile>(
        matrix,
        [&](u32 row, u32 x) {
          return reinterpret_cast<const chunk<pieces::grain>*>(matrix.row(row) + x);
        },
        [&](u32 row, u32 x) { return &pieces::template at<pieces::grain>(tile, row, x); });
  }
}

/// `Threads` is 0, or the caller's promise of the block's size and of a matrix of aligned pieces.
template <u32 Threads, class Tile>
CUSMITH_DEVICE void load_tile(Tile& tile, corner<const u8> matrix) {
#if CUSMITH_HAS_ASYNC_COPY
  using pieces = pieces_of<Tile>;
  constexpr u32 narrow = larger(pieces::grain, 4);
  if constexpr (pieces::width >= 4) {
    if (in_global(matrix.first) && in_shared(&tile)) {
      if constexpr (takes_promise<Threads, Tile>) {
        return each_promised_piece<Threads>(tile, matrix, start_piece{});
      } else {
        if (try_each_piece(tile, matrix, start_piece{})) return;
        if constexpr (pieces::width > narrow) {
          if (matrix.is_made_of(pieces::width)) return start_pieces<pieces::width>(tile, matrix);
        }
        if (pieces::grain >= 4 || matrix.is_made_of(4)) return start_pieces<narrow>(tile, matrix);
      }
    }
  }
#endif
  load_pieces(tile, matrix);
}

/// Stores aligned pieces whatever the matrix's alignment, each cut from two of the tile's.
template <class Tile>
CUSMITH_DEVICE void store_pieces(corner<u8> matrix, const Tile& tile) {
  using pieces = pieces_of<Tile>;
  constexpr u32 width = pieces::width;
  constexpr bool skews = pieces::grain < width;
  share_out<pieces::row_bytes, width>([&](u32 x, u32 row, u32 step) {
    u8* to = matrix.row(row) + x;
    CUSMITH_NO_UNROLL
    for (; row < matrix.rows; row += step, to += step * matrix.pitch) {
      const u32 skew = skews ? static_cast<u32>(0 - address_of(to)) % width : 0;
      if (x + skew + width > matrix.bytes) continue;
      chunk<width> piece;
      copy_chunk(&piece, &pieces::at(tile, row, x));
      if constexpr (skews) {
        if (skew != 0) {
          chunk<width> next;
          copy_chunk(&next, &pieces::at(tile, row, x + width));
          piece = shifted(piece, next, skew);
        }
      }
      copy_chunk(reinterpret_cast<chunk<width>*>(to + skew), &piece);
    }
  });
  if constexpr (skews) {
    copy_ends<Tile>(
        matrix, [&](u32 row, u32 x) { return &pieces::template at<pieces::grain>(tile, row, x); },
        [&](u32 row, u32 x) {
          return reinterpret_cast<chunk<pieces::grain>*>(matrix.row(row) + x);
        });
  }
}

template <u32 Threads, class Tile>
CUSMITH_DEVICE void store_tile(corner<u8> matrix, const Tile& tile) {
  if constexpr (takes_promise<Threads, Tile>) {
    each_promised_piece<Threads>(tile, matrix, store_piece{});
  } else if (!try_each_piece(tile, matrix, store_piece{})) {
    store_pieces(matrix, tile);
  }
}

}  // namespace cusmith::detail

#endif  // __CUDACC__
