// The access `tma`: the copy engine fills a tile, by a tensor map made from the tile's constants.
#pragma once

#include <cuda.h>

#include "tile_cases.cuh"

namespace cusmith::testing {

/// The scratch memory holds the tensor map, and then the matrix.
struct tma_routine {
  template <class Tile>
  static constexpr unsigned int scratch_bytes = sizeof(CUtensorMap) + Tile::kRows* row_bytes<Tile>;
  /// A tensor map has no wider element, so it takes one of 16 bytes for two.
  template <class Tile>
  static constexpr unsigned int map_element = detail::smaller(element_bytes<Tile>, 8);

  template <class Tile>
  CUSMITH_DEVICE static void run([[maybe_unused]] Tile& tile, [[maybe_unused]] probe test) {
#if CUSMITH_HAS_TMA
    __shared__ unsigned long long arrivals;
    const auto address = [](const void* pointer) {
      return static_cast<unsigned int>(__cvta_generic_to_shared(pointer));
    };
    const unsigned int barrier = address(&arrivals);
    constexpr unsigned int bytes = Tile::kRows * row_bytes<Tile>;
    for (unsigned int i = thread_in_block(); i < bytes; i += threads_in_block()) {
      test.scratch[sizeof(CUtensorMap) + i] = tile_byte(i / row_bytes<Tile>, i % row_bytes<Tile>);
    }
    if (test.is_first_thread()) {
      asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier) : "memory");
    }
    spoil(tile);
    // The copy engine sees ordinary stores only after this fence.
    __threadfence();
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();

    if (test.is_first_thread()) {
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                   : "memory");
      for (unsigned int row = 0; row < Tile::kRows; row += Tile::kTmaRows) {
        for (unsigned int column = 0; column < Tile::kColumns; column += Tile::kTmaColumns) {
          asm volatile(
              "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
              " [%0], [%1, {%2, %3}], [%4];" ::"r"(address(&tile(row, column))),
              "l"(test.scratch), "r"(column * element_bytes<Tile> / map_element<Tile>), "r"(row),
              "r"(barrier)
              : "memory");
        }
      }
    }
    // Each try waits a while. With a limit, a copy that never ends fails the test, and can't hang
    // it.
    unsigned int done = 0;
    for (int tries = 0; done == 0 && tries < 100000; ++tries) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(barrier)
          : "memory");
    }
    CUSMITH_EXPECT(done != 0);
    CUSMITH_EXPECT(tile_access::rows::read(tile));
#endif
  }
};

/// Asked of the runtime, so that the tests link no driver and start where there is none.
inline decltype(&cuTensorMapEncodeTiled) tensor_map_encoder() {
  const char* const name = "cuTensorMapEncodeTiled";
  void* entry = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion(name, &entry, 12000, cudaEnableDefault);
#else
  cudaGetDriverEntryPoint(name, &entry, cudaEnableDefault);
#endif
  CUSMITH_EXPECT_ON_HOST(entry != nullptr);
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(entry);
}

template <class Tile>
void launch_with_tensor_map(const job& work, dim3 grid, dim3 block, unsigned int) {
  constexpr unsigned int size = tma_routine::map_element<Tile>;
  const CUtensorMapDataType types[] = {
      CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16, CU_TENSOR_MAP_DATA_TYPE_UINT32,
      CU_TENSOR_MAP_DATA_TYPE_UINT64};
  const cuuint64_t extents[] = {row_bytes<Tile> / size, Tile::kRows};
  const cuuint64_t pitch = row_bytes<Tile>;
  const cuuint32_t box[] = {Tile::kTmaColumns * element_bytes<Tile> / size, Tile::kTmaRows};
  const cuuint32_t steps[] = {1, 1};
  CUtensorMap map;
  const CUresult made = tensor_map_encoder()(
      &map, types[size == 8 ? 3 : size / 2], 2, work.memory + sizeof map, extents, &pitch, box,
      steps, CU_TENSOR_MAP_INTERLEAVE_NONE, static_cast<CUtensorMapSwizzle>(Tile::kTmaSwizzle),
      CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  CUSMITH_EXPECT_ON_HOST(made == CUDA_SUCCESS);
  cudaMemcpy(work.memory, &map, sizeof map, cudaMemcpyHostToDevice);
  launch_on_tile<Tile, tma_routine>(work, grid, block, 0);
}

template <class Tile>
test_case tma_case(const char* name) {
  test_case made = tile_case<Tile, tma_routine, &detail::code_for::has_tma>(name);
  made.launch = launch_with_tensor_map<Tile>;
  return made;
}

}  // namespace cusmith::testing

#define CUSMITH_TMA_CASE(name, Tile) CUSMITH_TEST_ADD(check_routine, tma_case<Tile>(name))
