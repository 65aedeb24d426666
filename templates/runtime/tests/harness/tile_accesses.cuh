// The accesses that a tile can declare, by their real instructions. `read` and `write` each cover
// the tile once, and are called by every thread of a block.
#pragma once

#include <cusmith/api/memory/tile.cuh>

#include "steps.cuh"

namespace cusmith::testing {

/// What belongs at byte `x` of a row. It is never 0.
CUSMITH_FUNCTION unsigned char tile_byte(unsigned int row, unsigned int x) {
  return static_cast<unsigned char>(((row * 40503 + x) * 0x9E3779B1 >> 12) % 255 + 1);
}

template <class Tile>
inline constexpr unsigned int element_bytes = sizeof(typename Tile::value_type);
template <class Tile>
inline constexpr unsigned int row_bytes = Tile::kColumns* element_bytes<Tile>;

/// `Bytes` from byte `x` of a row, as they should be.
template <unsigned int Bytes>
CUSMITH_DEVICE detail::chunk<Bytes> expected(unsigned int row, unsigned int x) {
  detail::chunk<Bytes> bytes{};
  for (unsigned int i = 0; i < Bytes; ++i) {
    bytes.parts[i / 4] |= static_cast<unsigned int>(tile_byte(row, x + i)) << i % 4 * 8;
  }
  return bytes;
}

/// Whether they are so, as far as the tile has them.
template <class Tile, detail::size_t Bytes>
CUSMITH_DEVICE bool is_expected(detail::chunk<Bytes> found, unsigned int row, unsigned int x) {
  bool right = true;
  for (unsigned int i = 0; i < Bytes; ++i) {
    const bool outside = row >= Tile::kRows || x + i >= row_bytes<Tile>;
    right &= outside | ((found.parts[i / 4] >> i % 4 * 8 & 0xFF) == tile_byte(row, x + i));
  }
  return right;
}

/// Shares `outer` x `inner` turns out among the block's whole warps.
template <class Turn>
CUSMITH_DEVICE bool by_warps(unsigned int outer, unsigned int inner, Turn turn) {
  const unsigned int warps = threads_in_block() / 32;
  bool right = true;
  if (thread_in_block() >= warps * 32) return right;
  CUSMITH_NO_UNROLL
  for (unsigned int i = thread_in_block() / 32; i < outer * inner; i += warps) {
    right &= turn(i / inner, i % inner, thread_in_block() % 32);
    __syncwarp();
  }
  return right;
}

/// Lanes take consecutive ones of `rows` x `columns` places, along a row or `Down` a column.
template <bool Down, class Visit>
CUSMITH_DEVICE bool by_lanes(unsigned int rows, unsigned int columns, Visit visit) {
  const auto turn = [&](unsigned int line, unsigned int run, unsigned int lane) {
    const unsigned int row = Down ? run * 32 + lane : line;
    const unsigned int column = Down ? line : run * 32 + lane;
    return row >= rows || column >= columns || visit(row, column);
  };
  return by_warps(Down ? columns : rows, ((Down ? rows : columns) + 31) / 32, turn);
}

namespace tile_access {

/// As words, since copying a bool or a struct with padding needn't keep every bit.
template <bool Down>
struct elements {
  template <class Tile, class Visit>
  CUSMITH_DEVICE static bool each(Tile& tile, Visit visit) {
    constexpr unsigned int size = element_bytes<Tile>;
    constexpr unsigned int width = detail::alignment_of_size(size);
    return by_lanes<Down>(Tile::kRows, Tile::kColumns, [&](unsigned int row, unsigned int column) {
      auto* const parts = reinterpret_cast<detail::chunk<width>*>(&tile(row, column));
      bool right = true;
      for (unsigned int i = 0; i < size / width; ++i) {
        right &= visit(parts[i], row, column * size + i * width);
      }
      return right;
    });
  }
  template <class Tile>
  CUSMITH_DEVICE static bool read(Tile& tile) {
    return each(tile, [](auto part, unsigned int row, unsigned int x) {
      return is_expected<Tile>(part, row, x);
    });
  }
  template <class Tile>
  CUSMITH_DEVICE static void write(Tile& tile) {
    each(tile, [](auto& part, unsigned int row, unsigned int x) {
      part = expected<sizeof part>(row, x);
      return true;
    });
  }
};
using rows = elements<false>;
using columns = elements<true>;

template <bool Down>
struct vectors {
  template <class Tile, class Visit>
  CUSMITH_DEVICE static bool each(Visit visit) {
    constexpr unsigned int across = (row_bytes<Tile> + 15) / 16;
    return by_lanes<Down>(Down ? Tile::kRows : 1, Down ? across : Tile::kRows * across,
                          [&](unsigned int row, unsigned int piece) {
                            return visit(row + piece / across, piece % across * 16);
                          });
  }
  template <class Tile>
  CUSMITH_DEVICE static bool read(Tile& tile) {
    return each<Tile>([&](unsigned int row, unsigned int x) {
      const auto piece = tile.load(row, x / element_bytes<Tile>);
      return is_expected<Tile>(*reinterpret_cast<const detail::chunk<16>*>(&piece), row, x);
    });
  }
  template <class Tile>
  CUSMITH_DEVICE static void write(Tile& tile) {
    each<Tile>([&](unsigned int row, unsigned int x) {
      decltype(tile.load(0, 0)) piece;
      *reinterpret_cast<detail::chunk<16>*>(&piece) = expected<16>(row, x);
      tile.store(row, x / element_bytes<Tile>, piece);
      return true;
    });
  }
};
using row_vectors = vectors<false>;
using column_vectors = vectors<true>;

/// A lane holds two neighbours in a row of a matrix, or in a column if it is `Transposed`.
template <bool Transposed>
struct matrices {
  struct place {
    unsigned int row;
    unsigned int x;
  };

  /// Past the last row, a matrix repeats that row.
  template <class Tile, class Visit>
  CUSMITH_DEVICE static bool each(Tile& tile, Visit visit) {
    const auto turn = [&](unsigned int down, unsigned int piece, unsigned int lane) {
      const auto row = [&](unsigned int i) {
        return detail::smaller(down * 8 + i, Tile::kRows - 1);
      };
      const auto address = static_cast<unsigned int>(
          __cvta_generic_to_shared(&tile(row(lane % 8), piece * 16 / element_bytes<Tile>)));
      const unsigned int major = lane / 4;
      const unsigned int minor = lane % 4 * 2;
      const place low{row(Transposed ? minor : major),
                      piece * 16 + (Transposed ? major : minor) * 2};
      return visit(address, low,
                   Transposed ? place{row(minor + 1), low.x} : place{low.row, low.x + 2});
    };
    return by_warps((Tile::kRows + 7) / 8, (row_bytes<Tile> + 15) / 16, turn);
  }

  template <class Tile>
  CUSMITH_DEVICE static bool read(Tile& tile) {
    return each(tile, []([[maybe_unused]] unsigned int address, place low, place high) {
      unsigned int pair = 0;
#if CUSMITH_HAS_LDMATRIX
      if constexpr (Transposed) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];"
                     : "=r"(pair)
                     : "r"(address)
                     : "memory");
      } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                     : "=r"(pair)
                     : "r"(address)
                     : "memory");
      }
#endif
      const auto half = [](unsigned int bits) { return detail::chunk<2>{{detail::u16(bits)}}; };
      return is_expected<Tile>(half(pair), low.row, low.x) &&
             is_expected<Tile>(half(pair >> 16), high.row, high.x);
    });
  }

  template <class Tile>
  CUSMITH_DEVICE static void write(Tile& tile) {
#if CUSMITH_HAS_STMATRIX
    each(tile, [](unsigned int address, place low, place high) {
      const unsigned int pair = expected<2>(low.row, low.x).parts[0] |
                                unsigned{expected<2>(high.row, high.x).parts[0]} << 16;
      if constexpr (Transposed) {
        asm volatile("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%0], {%1};" ::"r"(address),
                     "r"(pair)
                     : "memory");
      } else {
        asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(address),
                     "r"(pair)
                     : "memory");
      }
      return true;
    });
#else
    column_vectors::write(tile);
#endif
  }
};
using ldmatrix = matrices<false>;
using ldmatrix_transposed = matrices<true>;

}  // namespace tile_access
}  // namespace cusmith::testing
