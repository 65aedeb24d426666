// The same product by cuBLAS.
#pragma once

#include <cublas_v2.h>

#include "matrix_product.cuh"

namespace example {

/// cuBLAS is column-major, so it is asked for the transpose: b' a'.
inline bool product_by_cublas(cublasHandle_t handle, const product& p) {
  const float one = 1;
  const float zero = 0;
  return cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, p.n, p.m, p.k, &one, p.b, CUDA_R_16F, p.n,
                      p.a, CUDA_R_16F, p.k, &zero, p.c, CUDA_R_16F, p.n, CUBLAS_COMPUTE_32F,
                      CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS;
}

}  // namespace example
