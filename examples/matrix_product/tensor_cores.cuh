// The two tensor-core instructions that the product uses. A whole warp makes each call.
// Before sm_80 they compile, but do nothing.
#pragma once

#include <cuda_fp16.h>

namespace example {

/// Four 8 x 8 matrices, of which each lane holds two elements each.
struct four_matrices {
  unsigned int pairs[4];
};

/// Lanes 8m to 8m + 7 give the rows of matrix m.
template <bool Transposed>
__device__ __forceinline__ four_matrices load_matrices([[maybe_unused]] const __half& row) {
  four_matrices m{};
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned int>(__cvta_generic_to_shared(&row));
  if constexpr (Transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m.pairs[0]), "=r"(m.pairs[1]), "=r"(m.pairs[2]), "=r"(m.pairs[3])
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(m.pairs[0]), "=r"(m.pairs[1]), "=r"(m.pairs[2]), "=r"(m.pairs[3])
                 : "r"(address)
                 : "memory");
  }
#endif
  return m;
}

/// Adds a 16 x 16 times a 16 x 8 matrix to `sums`. Lane l holds columns l % 4 * 2 and the next, of
/// rows l / 4 and l / 4 + 8.
__device__ __forceinline__ void multiply_add([[maybe_unused]] float (&sums)[4],
                                             [[maybe_unused]] const four_matrices& a,
                                             [[maybe_unused]] const unsigned int* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]), "r"(b[0]), "r"(b[1]));
#endif
}

}  // namespace example
