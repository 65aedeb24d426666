// Launches a call's kernels, one after the other, on its stream.
//
// Kernels, and all host code that leads to a launch, have internal linkage. Otherwise two source
// files or libraries would share one copy, though each has its own CUDA runtime, architecture and
// default stream.
#pragma once

#include <utility>

#include "../../platform/launch.cuh"
#include "libraries.cuh"
#include "problem.cuh"

namespace cusmith::detail::scattering {
namespace {

/// It is never launched. Its attributes tell what this source file was compiled for, and how much
/// static shared memory a kernel of ours may have: that is rounded up to the largest alignment that
/// anyone in the file declares for dynamic shared memory.
template <u32 StaticBytes>
__global__ void probe_kernel(u8* result) {
  __shared__ u8 fixed[StaticBytes];
  fixed[threadIdx.x] = dynamic_memory()[threadIdx.x];
  block::sync();
  *result = fixed[*result];
}

struct launch_shape {
  dim3 blocks;
  u32 threads;
  u32 shared_bytes = 0;
};

/// It is a template so that a source file without a scatter has no kernel.
template <u32 StaticBytes = 512>
class basic_launcher : public machine {
 public:
  basic_launcher(cudaStream_t on_stream, const tuning& given)
      : machine{{}, given}, stream(on_stream) {}

  /// Finds the attributes of the current device. Asking CUDA takes a sixth of a small call's time,
  /// so they are kept.
  cudaError_t open() {
    static std::mutex mutex;
    // Never freed, as a static object may scatter while the program ends.
    static auto& known = *new std::vector<attributes>;
    CUSMITH_TRY(cudaGetDevice(&ordinal));
    const std::lock_guard<std::mutex> lock(mutex);
    const auto rank = static_cast<size_t>(ordinal);
    known.resize(larger(known.size(), rank + 1));
    if (known[rank].static_bytes == 0) CUSMITH_TRY(read(known[rank]));
    gpu = known[rank].gpu;
    static_bytes_ = known[rank].static_bytes;
    return cudaSuccess;
  }

  /// Gives this launch's own error, where cudaGetLastError might give an older one.
  template <class... Parameters>
  cudaError_t launch(void (*kernel)(Parameters...), launch_shape shape,
                     same<Parameters>... arguments) {
    // Always the same amount, as other host threads may be launching the same kernel.
    if (shape.shared_bytes + static_bytes_ > 48 << 10)
      CUSMITH_TRY(allow_shared_bytes(reinterpret_cast<const void*>(kernel), gpu.shared_bytes));
    // Each kernel waits for the one before by itself, so its launch can overlap that one's end.
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const bool overlaps = std::exchange(after_kernel_, true) && gpu.code.has_dependent_launch();
    const cudaLaunchConfig_t how{shape.blocks, shape.threads, shape.shared_bytes,
                                 stream,       &overlap,      overlaps ? 1U : 0};
    return cudaLaunchKernelEx(&how, kernel, arguments...);
  }

  /// A kernel that overlaps the one before inherits its split of shared memory and L1 cache. This
  /// keeps the next one from that, where it would be left with too little cache to stream its
  /// input.
  void drain() { after_kernel_ = false; }

  cudaStream_t stream;
  int ordinal = 0;

 private:
  struct attributes {
    device gpu;
    u32 static_bytes;
  };

  cudaError_t read(attributes& found) const {
    int processors = 0;
    int shared = 0;
    int l2 = 0;
    cudaFuncAttributes probe{};
    CUSMITH_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, ordinal));
    CUSMITH_TRY(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal));
    CUSMITH_TRY(cudaDeviceGetAttribute(&l2, cudaDevAttrL2CacheSize, ordinal));
    CUSMITH_TRY(cudaFuncGetAttributes(&probe, probe_kernel<StaticBytes>));
    found.static_bytes = larger(static_cast<u32>(probe.sharedSizeBytes), StaticBytes);
    found.gpu = {static_cast<u32>(processors),
                 static_cast<u32>(l2),
                 static_cast<u32>(shared) - found.static_bytes,
                 {probe.ptxVersion}};
    return cudaSuccess;
  }

  u32 static_bytes_ = 0;
  bool after_kernel_ = false;
};

using launcher = basic_launcher<>;

}  // namespace
}  // namespace cusmith::detail::scattering
