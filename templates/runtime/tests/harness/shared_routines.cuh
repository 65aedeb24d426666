// Routines for shared memory: sizes, views and tiles.
#pragma once

#include <cusmith/api/memory/shared.cuh>
#include <cusmith/api/memory/tile.cuh>

#include "routines.cuh"

namespace cusmith::testing {

CUSMITH_DEVICE unsigned char& first_byte(const void* element) {
  return *static_cast<unsigned char*>(const_cast<void*>(element));
}

template <class T>
struct view_routine : routine_defaults {
  static constexpr unsigned int shared_bytes = 100 * sizeof(T) + 3;
  static constexpr bool runs_on_host = false;

  CUSMITH_DEVICE static void run(probe test) {
    __shared__ unsigned char before[21];
    keep(before, test);
    T* const all = shared::dynamic<T>();
    const auto padding = reinterpret_cast<unsigned char*>(all) - shared::dynamic<unsigned char>();
    const unsigned int count = shared::dynamic_size<T>();
    CUSMITH_EXPECT(detail::address_of(all) % alignof(T) == 0 && padding < int{alignof(T)});
    CUSMITH_EXPECT(shared::dynamic_size() == shared_bytes &&
                   count == (shared_bytes - padding) / sizeof(T));
    CUSMITH_EXPECT(shared::static_size() >= sizeof before &&
                   shared::size() >= shared_bytes + sizeof before);

    const unsigned int warp = thread_in_block() / 32;
    const unsigned int warps = (threads_in_block() + 31) / 32;
    CUSMITH_EXPECT(&shared::warp_contiguous<T>(5, 7)[3] == all + 7 + 5 * warp + 3);
    CUSMITH_EXPECT(shared::warp_contiguous<T>(5).data() == all + 5 * warp);
    CUSMITH_EXPECT(&shared::warp_strided<T>(7)[3] == all + 7 + warp + 3 * warps);
    CUSMITH_EXPECT(shared::warp_strided<T>().data() == all + warp);

    alignas(T) unsigned char zeros[sizeof(T)] = {};
    T& element = *reinterpret_cast<T*>(zeros);
    shared::fill(all, count, element);
    first_byte(&element) = 1;
    shared::fill(all + 1, count - 2, element);
    unsigned int filled = 0;
    for (unsigned int i = 0; i < count; ++i) filled += first_byte(all + i);
    CUSMITH_EXPECT(filled == count - 2 && first_byte(all) == 0 && first_byte(all + count - 1) == 0);
  }
};

struct alignas(64) over_aligned {
  unsigned char bytes[64];
};

template <class T>
struct tile_routine : routine_defaults {
  /// The bank model: lanes are served in groups that ask for at most 128 bytes, and a group takes
  /// one wavefront unless it wants two different words from one of the 32 banks.
  template <class Address>
  static bool conflicts(int lanes, Address address) {
    // An element of 12 or 24 bytes moves as three pieces, which all fare alike.
    constexpr int width = detail::smaller(detail::alignment_of_size(sizeof(T)), 16);
    constexpr int group = width <= 4 ? 32 : 128 / width;
    for (int a = 0; a < lanes; ++a) {
      for (int b = a / group * group; b < a; ++b) {
        const auto first = detail::address_of(address(a)) / 4;
        const auto second = detail::address_of(address(b)) / 4;
        const auto apart = (first - second) % 32;
        constexpr unsigned int words = (width + 3) / 4;
        if (first != second && (apart < words || 32 - apart < words)) return true;
      }
    }
    return false;
  }

  template <int Rows, int Columns>
  static void model_banks() {
    static shared::tile<T, Rows, Columns> tile;
    static_assert(__is_trivial(decltype(tile)));
    bool any = false;
    for (int row = 0; row < Rows; ++row)
      any |= conflicts(Columns, [&](int lane) { return &tile(row, lane); });
    for (int column = 0; column < Columns; ++column) {
      any |= conflicts(Rows, [&](int lane) { return &tile(lane, column); });
    }
    // No padding helps elements that are an even number of the widest pieces.
    CUSMITH_EXPECT_ON_HOST(!any || sizeof(T) % 32 == 0);
    CUSMITH_EXPECT_ON_HOST(detail::address_of(&tile(Rows - 1, Columns - 1) + 1) <=
                           detail::address_of(&tile + 1));
  }

  CUSMITH_FUNCTION static void run([[maybe_unused]] probe test) {
#if CUSMITH_SM
    constexpr unsigned int rows = 32, columns = 24;
    __shared__ shared::tile<T, rows, columns> tile;
    for (unsigned int i = thread_in_block(); i < rows * columns; i += threads_in_block()) {
      first_byte(&tile(i / columns, i % columns)) = marker(i);
    }
    __syncthreads();
    for (unsigned int i = thread_in_block(); i < rows * columns; i += threads_in_block()) {
      CUSMITH_EXPECT(first_byte(&tile(i % rows, i / rows)) ==
                     marker(i % rows * columns + i / rows));
    }
#else
    model_banks<32, 32>();
    model_banks<64, 64>();
    model_banks<32, 1>();
    model_banks<40, 6>();
    model_banks<33, 33>();
#endif
  }
};

}  // namespace cusmith::testing
