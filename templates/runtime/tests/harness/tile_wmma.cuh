// The access `wmma`. A fragment's elements are in no stated order, so one from the tile is compared
// with one from a plain array in global memory.
#pragma once

#include <mma.h>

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

  template <class Tile>
  static constexpr unsigned int pitch = detail::round_up(Tile::kColumns, 32);
  template <class Tile>
  static constexpr unsigned int scratch_bytes = Tile::kRows* pitch<Tile> * sizeof(T);

  template <class Tile>
  CUSMITH_DEVICE static void run(Tile& tile, probe test) {
    constexpr unsigned int apart = pitch<Tile> * sizeof(T);
    for (unsigned int i = thread_in_block(); i < test.scratch_bytes; i += threads_in_block()) {
      test.scratch[i] = tile_byte(i / apart, i % apart);
    }
    tile_access::rows::write(tile);
    __syncthreads();
    CUSMITH_EXPECT(read(tile, reinterpret_cast<const T*>(test.scratch)));
  }

  template <class Tile>
  CUSMITH_DEVICE static bool read([[maybe_unused]] Tile& tile, [[maybe_unused]] const T* plain) {
    if constexpr (compiles) {
      const auto turn = [&](unsigned int down, unsigned int along, unsigned int) {
        const auto* const corner = reinterpret_cast<const T*>(&tile(down * side, along * side));
        const T* const same = plain + (down * pitch<Tile> + along) * side;
        bool right = true;
        for (int x = 0; x < side; x += depth) {
          const auto found = load(corner + x, Tile::kStride);
          const auto wanted = load(same + x, pitch<Tile>);
          for (int i = 0; i < found.num_elements; ++i) {
            right &= as_word(found.x[i]) == as_word(wanted.x[i]);
          }
        }
        return right;
      };
      return by_warps(Tile::kRows / side, Tile::kColumns / side, turn);
    } else {
      return false;
    }
  }

 private:
  static constexpr int depth = sizeof(T) == 8 ? 4 : 16;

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
