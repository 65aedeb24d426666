// The case that every tile has: on the host its index map, and on the device its copies.
#pragma once

#include <cusmith/api/memory/tile_copies.cuh>

#include "tile_cases.cuh"

namespace cusmith::testing {

template <class Tile>
value check_index_map(const job&, unsigned int) {
  static_assert(__is_trivial(Tile));
  static Tile tile;
  static bool taken[sizeof tile];
  for (bool& each : taken) each = false;
  constexpr unsigned int size = element_bytes<Tile>;
  constexpr unsigned int run = Tile::kContiguousBytes;
  bool inside = true;
  bool one_to_one = true;
  bool contiguous = true;
  for (unsigned int row = 0; row < Tile::kRows; ++row) {
    detail::size_t last = 0;
    for (unsigned int x = 0; x < row_bytes<Tile>; ++x) {
      const auto at =
          detail::address_of(&tile(row, x / size)) + x % size - detail::address_of(&tile);
      inside &= at < sizeof tile;
      one_to_one &= !taken[at % sizeof tile];
      taken[at % sizeof tile] = true;
      contiguous &= x % run == 0 ? at % run == 0 : at == last + 1;
      last = at;
    }
  }
  CUSMITH_EXPECT_ON_HOST(inside);
  CUSMITH_EXPECT_ON_HOST(one_to_one);
  CUSMITH_EXPECT_ON_HOST(contiguous && alignof(Tile) % run == 0);
  return {};
}

/// A matrix in the scratch memory: whole, ragged, oversized or empty, at some pitch and address.
template <class Tile>
struct test_matrix {
  using T = typename Tile::value_type;
  static constexpr int count = 10 * 6;
  static constexpr int size = sizeof(T);

  CUSMITH_DEVICE test_matrix(int number, probe test) {
    constexpr int high = Tile::kRows;
    constexpr int wide = Tile::kColumns;
    constexpr int even = (wide + 15) / 16 * 16;
    constexpr int grain = alignof(T);
    const int extents[][2] = {{high, wide},
                              {high + 6, wide + 99},
                              {high - 1, wide - 1},
                              {high / 2, wide / 2 + 1},
                              {high - 1, wide / 32 * 16},
                              {high, 1},
                              {1, 3},
                              {0, wide},
                              {high, -5},
                              {-28, wide}};
    // A pitch and the lowest byte. With -1 it ends where the allocation does, for
    // compute-sanitizer.
    const int places[][2] = {{even, 0},         {even + 4, 16},
                             {even + 1, grain}, {-even - 3, 3 * grain},
                             {wide, -1},        {even + 16, 8 / grain * grain}};
    rows = extents[number % 10][0];
    columns = extents[number % 10][1];
    pitch = places[number / 10][0];
    held_rows = detail::smaller(detail::larger(rows, 0), high);
    held_bytes = detail::smaller(detail::larger(columns, 0), wide) * size;
    const int span = held_rows > 0 ? (held_rows - 1) * apart() + held_bytes : 0;
    start = places[number / 10][1];
    if (start < 0) start = static_cast<int>(test.scratch_bytes) - span;
    corner = reinterpret_cast<T*>(test.scratch + start +
                                  (pitch < 0 && span > 0 ? span - held_bytes : 0));
  }

  CUSMITH_DEVICE int apart() const { return (pitch < 0 ? -pitch : pitch) * size; }
  CUSMITH_DEVICE bool is_whole_pieces() const { return (start | apart() | held_bytes) % 16 == 0; }

  /// What belongs at a byte of the scratch memory, or 0 if that is not in the matrix.
  CUSMITH_DEVICE unsigned char byte_at(int at) const {
    const int line = (at - start) / apart();
    const int x = (at - start) % apart();
    if (at < start || line >= held_rows || x >= held_bytes) return 0;
    return tile_byte(pitch < 0 ? held_rows - 1 - line : line, x);
  }

  T* corner;
  int rows;
  int columns;
  int pitch;
  /// How much of it the tile covers.
  int held_rows;
  int held_bytes;
  int start;
};

/// Stores a full tile into each matrix, and loads that back. Unsigned counts wrap where they would
/// be negative.
struct tile_copy_routine {
  /// Room for the widest pitch and the last start.
  template <class Tile>
  static constexpr unsigned int scratch_bytes =
      (Tile::kRows * (Tile::kColumns + 48) + 48) * element_bytes<Tile>;

  template <class Tile>
  CUSMITH_DEVICE static void run(Tile& tile, probe test) {
    constexpr unsigned char untouched = 0xDD;
    CUSMITH_NO_UNROLL
    for (int number = 0; number < test_matrix<Tile>::count; ++number) {
      const test_matrix<Tile> m(number, test);
      const bool promising = threads_in_block() == 256 && m.is_whole_pieces();

      all_of(test.scratch_bytes, [&](int at) { return test.scratch[at] = untouched; });
      tile_access::rows::write(tile);
      if (promising) {
        block_store(m.corner, m.pitch, tile, m.rows, m.columns, whole_pieces<256>{});
      } else {
        block_store(m.corner, m.pitch, tile, static_cast<unsigned int>(m.rows),
                    static_cast<detail::size_t>(m.columns));
      }
      CUSMITH_EXPECT(all_of(test.scratch_bytes, [&](int at) {
        return test.scratch[at] == (m.byte_at(at) != 0 ? m.byte_at(at) : untouched);
      }));

      spoil(tile);
      if (promising) {
        block_load(tile, m.corner, m.pitch, m.rows, m.columns, whole_pieces<256>{});
      } else {
        block_load_async(tile, m.corner, m.pitch, static_cast<detail::size_t>(m.rows),
                         static_cast<unsigned int>(m.columns));
        block_copy_wait();
      }
      CUSMITH_EXPECT(all_of(Tile::kRows * row_bytes<Tile>, [&](int at) {
        const int row = at / int{row_bytes<Tile>};
        const int x = at % int{row_bytes<Tile>};
        const auto* const element = reinterpret_cast<unsigned char*>(&tile(row, x / m.size));
        return element[x % m.size] ==
               (row < m.held_rows && x < m.held_bytes ? tile_byte(row, x) : 0);
      }));
      spoil(tile);
    }
  }

  /// Of this thread's share of `count`.
  template <class Holds>
  CUSMITH_DEVICE static bool all_of(unsigned int count, Holds holds) {
    bool all = true;
    CUSMITH_NO_UNROLL
    for (unsigned int i = thread_in_block(); i < count; i += threads_in_block()) {
      all &= static_cast<bool>(holds(static_cast<int>(i)));
    }
    return all;
  }
};

/// The copies have code of their own for blocks of at least 128 and 256 threads.
template <class Tile>
void launch_tile_copies(const job& work, dim3 grid, dim3 block, unsigned int) {
  launch_on_tile<Tile, tile_copy_routine>(work, grid, block, 0);
  launch_on_tile<Tile, tile_copy_routine>(work, grid, block.x * block.y * block.z + 128, 0);
}

template <class Tile>
test_case tile_copy_case(const char* name) {
  test_case made = tile_case<Tile, tile_copy_routine>(name);
  made.on_host = check_index_map<Tile>;
  made.launch = launch_tile_copies<Tile>;
  return made;
}

}  // namespace cusmith::testing

#define CUSMITH_TILE_COPY_CASE(name, ...) \
  CUSMITH_TEST_ADD(check_routine, tile_copy_case<__VA_ARGS__>(name))
