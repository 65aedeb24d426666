// The calls of <cuda_runtime.h> that take a kernel by its type.
#pragma once

#include <cuda_runtime.h>

#include <utility>

#include "../device.hpp"

namespace simulator {

/// A kernel with its arguments.
struct bound_kernel {
  virtual ~bound_kernel() = default;
  virtual void run() const = 0;
};

/// Takes over `bound`.
cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel, const bound_kernel* bound);

template <class Call>
const bound_kernel* bind(Call call) {
  struct bound final : bound_kernel {
    explicit bound(const Call& given) : call(given) {}
    void run() const override { call(); }
    Call call;
  };
  return new bound(call);
}

template <class... Parameters, class... Arguments>
cudaError_t launch(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                   Arguments&&... arguments) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "too many bytes of parameters");
  return [&](Parameters... copies) {
    return launch(*config, reinterpret_cast<const void*>(kernel),
                  simulator::bind([=] { kernel(copies...); }));
  }(std::forward<Arguments>(arguments)...);
}

}  // namespace simulator

// CUDA's own drops the parameters' types, without which no C++ can call the kernel.
#define cudaLaunchKernelEx ::simulator::launch

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute name, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), name, value);
}

// A kernel starts only when the one before it has ended, but it must wait as if it hadn't.
inline void cudaGridDependencySynchronize() { simulator::wait_for_previous_kernel(); }
inline void cudaTriggerProgrammaticLaunchCompletion() {}
