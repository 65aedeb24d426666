// The access `wmma`. A fragment's elements are in no stated order, so one from the tile is compared
// with one from a plain array in global memory.
#pragma once

#include <mma.h>

#include <cusmith/api/memory/fragments.cuh>

#include "tile_cases.cuh"

namespace cusmith::testing {

/// Fragments of `T`, which has the bits of the tile's elements.
template <class T>
struct wmma_routine {
  static constexpr int side = sizeof(T) == 8 ? 8 : 16;
  static constexpr bool compiles =
      detail::is_any_of<T, __half, float> ||
      (detail::is_any_of<T, signed char, unsigned char, int> ? CUSMITH_HAS_WMMA_INTEGERS
                                                             : CUSMITH_HAS_WMMA_BF16_F64);

  /// Each fragment of the plain array is a square of its own, and so aligned for any type.
  template <class Tile>
  static constexpr unsigned int across = Tile::kColumns / side;
  template <class Tile>
  static constexpr unsigned int scratch_bytes = Tile::kRows / side* across<Tile>* side* side *
                                                sizeof(T);

  template <class Tile>
  CUSMITH_DEVICE static void run(Tile& tile, probe test) {
    constexpr unsigned int apart = side * sizeof(T);
    for (unsigned int i = thread_in_block(); i < test.scratch_bytes; i += threads_in_block()) {
      const unsigned int square = i / apart / side;
      test.scratch[i] = tile_byte(square / across<Tile> * side + i / apart % side,
                                  square % across<Tile> * apart + i % apart);
    }
    tile_access::rows::write(tile);
    __syncthreads();
    CUSMITH_EXPECT(read(tile, reinterpret_cast<const T*>(test.scratch)));
  }

  template <class Tile>
  CUSMITH_DEVICE static bool read([[maybe_unused]] Tile& tile, [[maybe_unused]] const T* plain) {
    if constexpr (compiles) {
      const auto turn = [&](unsigned int down, unsigned int along, unsigned int) {
        using namespace ::nvcuda::wmma;
        const unsigned int row = down * side;
        const unsigned int column = along * side;
        const T* const same = plain + (down * across<Tile> + along) * side * side;
        if constexpr (sizeof(T) == 1) {
          // Every lane must take part in every load, so none may stop at its first difference.
          bool right = loads_bytes<matrix_a, row_major>(tile, row, column, same);
          right &= loads_bytes<matrix_a, col_major>(tile, row, column, same);
          right &= loads_bytes<matrix_b, row_major>(tile, row, column, same);
          right &= loads_bytes<matrix_b, col_major>(tile, row, column, same);
          return right;
        } else {
          const auto* const corner = reinterpret_cast<const T*>(&tile(row, column));
          bool right = true;
          for (int x = 0; x < side; x += depth) {
            right &= are_equal(load(corner + x, Tile::kStride), load(same + x, side));
          }
          return right;
        }
      };
      return by_warps(Tile::kRows / side, Tile::kColumns / side, turn);
    } else {
      return false;
    }
  }

 private:
  static constexpr int depth = sizeof(T) == 8 ? 4 : 16;

  template <class Fragment>
  CUSMITH_DEVICE static bool are_equal(const Fragment& found, const Fragment& wanted) {
    bool equal = true;
    for (int i = 0; i < found.num_elements; ++i)
      equal &= as_word(found.x[i]) == as_word(wanted.x[i]);
    return equal;
  }

  template <class Use, class Layout, class Tile>
  CUSMITH_DEVICE static bool loads_bytes(const Tile& tile, unsigned int row, unsigned int column,
                                         const T* same) {
    ::nvcuda::wmma::fragment<Use, side, side, depth, T, Layout> found, wanted;
    load_fragment(found, tile, row, column);
    load_matrix_sync(wanted, same, side);
    return are_equal(found, wanted);
  }

  CUSMITH_DEVICE static auto load([[maybe_unused]] const T* first,
                                  [[maybe_unused]] unsigned int stride) {
    using namespace ::nvcuda::wmma;
    if constexpr (sizeof(T) == 4) {
      fragment<accumulator, side, side, depth, T> loaded;
      load_matrix_sync(loaded, first, stride, mem_row_major);
      return loaded;
    } else {
      fragment<matrix_a, side, side, depth, T, row_major> loaded;
      load_matrix_sync(loaded, first, stride);
      return loaded;
    }
  }
};

}  // namespace cusmith::testing
