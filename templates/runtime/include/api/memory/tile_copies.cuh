// Copies between a tile and a matrix whose rows are `pitch` elements apart.
//
// `rows` and `columns` say how much of the matrix there is from the given corner. They may exceed
// the tile's, or be zero or negative, also by wrapping in an unsigned type. No memory beyond them
// is touched. Every thread of the block makes the call, with the same arguments.
#pragma once

#include "../../copy.cuh"
#include "../../detail/memory/tile_copies.cuh"

#ifdef __CUDACC__

namespace cusmith {

/// A promise that spares a copy its choice of a method, which counts in a kernel's inner loop: the
/// block has `Threads` threads, and the address, the pitch and the columns are all multiples of 16
/// bytes. If that is untrue and matters, the kernel stops. With 0 threads it promises nothing.
template <unsigned int Threads>
struct whole_pieces {};

/// Fills what the matrix doesn't with zero bits. The elements are there after `block_copy_wait`.
template <class Tile, class Rows, class Columns, unsigned int Threads = 0>
CUSMITH_DEVICE void block_load_async(Tile& tile, const typename Tile::value_type* source,
                                     detail::ptrdiff_t pitch, Rows rows, Columns columns,
                                     whole_pieces<Threads> = {}) {
  const auto matrix = detail::corner_of<Tile, const detail::u8>(source, pitch, rows, columns);
  detail::load_tile<Threads>(tile, matrix);
  detail::commit_copies();
}

/// Fills what the matrix doesn't with zero bits; ends with the block's barrier.
template <class Tile, class Rows, class Columns, unsigned int Threads = 0>
CUSMITH_DEVICE void block_load(Tile& tile, const typename Tile::value_type* source,
                               detail::ptrdiff_t pitch, Rows rows, Columns columns,
                               whole_pieces<Threads> promise = {}) {
  block_load_async(tile, source, pitch, rows, columns, promise);
  block_copy_wait();
}

/// Starts and ends with the block's barrier.
template <class Tile, class Rows, class Columns, unsigned int Threads = 0>
CUSMITH_DEVICE void block_store(typename Tile::value_type* destination, detail::ptrdiff_t pitch,
                                const Tile& tile, Rows rows, Columns columns,
                                whole_pieces<Threads> = {}) {
  const auto matrix = detail::corner_of<Tile, detail::u8>(destination, pitch, rows, columns);
  detail::sync_whole_block();
  detail::store_tile<Threads>(matrix, tile);
  detail::block::sync();
}

}  // namespace cusmith

#endif  // __CUDACC__
