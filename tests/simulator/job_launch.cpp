// The harness launches without types, and each of its kernels takes one `job`.
#include "built_ins/launch.hpp"
#include "harness/cases.hpp"

using cusmith::testing::job;

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  const auto kernel = reinterpret_cast<void (*)(job)>(const_cast<void*>(func));
  return cudaLaunchKernelEx(config, kernel, *static_cast<job*>(args[0]));
}
