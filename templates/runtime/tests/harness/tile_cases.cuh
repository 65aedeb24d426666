// Cases that run a routine on a tile. A routine has `run(tile, probe)`, for every thread of a
// block.
#pragma once

#include <cusmith/api/memory/shared.cuh>

#include "routines.cuh"
#include "tile_accesses.cuh"

namespace cusmith::testing {

/// A tile is a `__shared__` variable if it can be, and otherwise lies in dynamic shared memory.
template <class Tile>
inline constexpr unsigned int dynamic_bytes_for =
    sizeof(Tile) <= 40 * 1024 ? 0 : sizeof(Tile) + detail::larger(alignof(Tile), 16) - 16;

template <class Tile>
CUSMITH_DEVICE Tile& tile_of_block([[maybe_unused]] probe test) {
  if constexpr (dynamic_bytes_for<Tile> == 0) {
    __shared__ unsigned char before[21];
    __shared__ Tile tile;
    if (test.scratch_bytes == 0) keep(before, test);
    return tile;
  } else {
    return *shared::dynamic<Tile>();
  }
}

/// Sets every byte, of the padding too, to one that differs from zero.
template <class Tile>
CUSMITH_DEVICE void spoil(Tile& tile) {
  __syncthreads();
  shared::fill(reinterpret_cast<unsigned char*>(&tile), sizeof tile, 0xEE);
}

/// What `t(r, c)` writes, each access reads, and the other way round.
template <class... Accesses>
struct access_routine {
  template <class Tile>
  static constexpr unsigned int scratch_bytes = 16;

  template <class Tile>
  CUSMITH_DEVICE static void run(Tile& tile, probe test) {
    CUSMITH_EXPECT(__cvta_generic_to_shared(&tile) % alignof(Tile) == 0);
    tile_access::rows::write(tile);
    (check<Accesses>(tile, test), ...);
  }

  template <class Access, class Tile>
  CUSMITH_DEVICE static void check(Tile& tile, probe test) {
    __syncthreads();
    CUSMITH_EXPECT(Access::read(tile));
    spoil(tile);
    Access::write(tile);
    __syncthreads();
    CUSMITH_EXPECT(tile_access::rows::read(tile));
  }
};

template <class Tile, class Routine>
__global__ void __launch_bounds__(384) run_on_tile(job work) {
  const probe test = probe_of(work);
  Routine::run(tile_of_block<Tile>(test), test);
}

template <class Tile, class Routine>
void launch_on_tile(const job& work, dim3 grid, dim3 block, unsigned int) {
  constexpr unsigned int bytes = dynamic_bytes_for<Tile>;
  cudaFuncSetAttribute(run_on_tile<Tile, Routine>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       bytes);
  run_on_tile<Tile, Routine><<<grid, block, bytes>>>(work);
}

/// Whether the block has room for the tile, and its code the feature. True also if the kernel can't
/// be loaded, so that this fails a test and doesn't skip it.
template <class Tile, class Routine, bool (detail::code_for::*Feature)() const = nullptr>
bool can_run_on_tile() {
  cudaFuncAttributes kernel{};
  if (cudaFuncGetAttributes(&kernel, run_on_tile<Tile, Routine>) != cudaSuccess) return true;
  if constexpr (Feature != nullptr) {
    if (!(detail::code_for{kernel.ptxVersion}.*Feature)()) return false;
  }
  int device = 0;
  int limit = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  return kernel.sharedSizeBytes + dynamic_bytes_for<Tile> <= static_cast<unsigned int>(limit);
}

template <class Tile, class Routine, bool (detail::code_for::*Feature)() const = nullptr>
test_case tile_case(const char* name) {
  test_case made{
      name, "", "", Routine::template scratch_bytes<Tile>, nullptr, launch_on_tile<Tile, Routine>};
  made.device_can = can_run_on_tile<Tile, Routine, Feature>;
  return made;
}

}  // namespace cusmith::testing

#define CUSMITH_TILE_CASE(name, ...) CUSMITH_TEST_ADD(check_routine, tile_case<__VA_ARGS__>(name))
