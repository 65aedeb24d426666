#include "variants.cuh"

#if BENCH_TORCH
#include <ATen/native/cuda/KernelUtils.cuh>
#endif

namespace bench {

#if BENCH_TORCH
struct by_torch {
  template <class T>
  __device__ static void update(T* out, unsigned int cells, unsigned int i, T b) {
    using theirs = std::conditional_t<std::is_same_v<T, __half>, c10::Half, c10::BFloat16>;
    at::native::fastAtomicAdd(reinterpret_cast<theirs*>(out), i, cells, theirs(b), true);
  }
};
#endif

template <class T>
std::vector<method<T>> torch_peers() {
#if BENCH_TORCH
  return {{"PyTorch", apply<by_torch, T>}};
#else
  return {};
#endif
}

template std::vector<method<__half>> torch_peers();
template std::vector<method<__nv_bfloat16>> torch_peers();

}  // namespace bench
