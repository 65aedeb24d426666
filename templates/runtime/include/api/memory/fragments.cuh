// Loads a wmma fragment of bytes from any multiple of 16 columns.
//
// `load_matrix_sync` needs an address that is a multiple of 32 bytes, which every second such
// fragment lacks. The instruction behind it needs only a lane's 8 bytes to be aligned.
#pragma once

#include "../../detail/platform/wmma.cuh"
#include "tile.cuh"

#ifdef __CUDACC__

// Only these names are needed from mma.h.
namespace nvcuda::wmma {
struct matrix_a;
struct row_major;
}  // namespace nvcuda::wmma

namespace cusmith {

/// `load_matrix_sync(fragment, &tile(row, column), tile.kStride)`, for 16 x 16 of i8 or u8.
template <template <class, int, int, int, class, class> class Fragment, class Use, class Byte,
          class Layout, class Tile>
CUSMITH_DEVICE void load_fragment(
    [[maybe_unused]] Fragment<Use, 16, 16, 16, Byte, Layout>& fragment,
    [[maybe_unused]] const Tile& tile, [[maybe_unused]] unsigned int row, unsigned int column) {
  static_assert(sizeof(Byte) == 1 && sizeof(typename Tile::value_type) == 1,
                "load_fragment is for bytes: wider types take load_matrix_sync");
  static_assert(Tile::kContiguousBytes == 16, "declare the tile with wmma in its 'access'");
  CUSMITH_ENSURE(column % 16 == 0, "a fragment starts at a multiple of 16 columns");
#if CUSMITH_SM
  constexpr bool is_a = detail::is_same<Use, ::nvcuda::wmma::matrix_a>;
  constexpr bool row_major = detail::is_same<Layout, ::nvcuda::wmma::row_major>;
  fragment = detail::same_bits<Fragment<Use, 16, 16, 16, Byte, Layout>>(
      detail::load_byte_fragment<is_a, row_major>(&tile(row, column), Tile::kStride));
#endif
}

}  // namespace cusmith

#endif  // __CUDACC__
