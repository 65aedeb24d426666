// Where a call's scratch comes from.
#pragma once

#include "../../platform/launch.cuh"
#include "../tuning/tuning.cuh"
#include "libraries.cuh"

namespace cusmith::detail::scattering {

/// A memory pool for each device. CUDA's default pool gives its memory back at every
/// synchronization, and mapping it again takes longer than a scatter.
class scratch_pools {
 public:
  static cudaError_t get(int device, cudaMemPool_t& pool) {
    scratch_pools& all = instance();
    const std::lock_guard<std::mutex> lock(all.mutex_);
    const auto rank = static_cast<size_t>(device);
    all.pools_.resize(larger(all.pools_.size(), rank + 1));
    if (all.pools_[rank] == nullptr) CUSMITH_TRY(create(device, all.pools_[rank]));
    pool = all.pools_[rank];
    return cudaSuccess;
  }

  static cudaError_t trim() {
    scratch_pools& all = instance();
    const std::lock_guard<std::mutex> lock(all.mutex_);
    for (cudaMemPool_t pool : all.pools_) {
      if (pool != nullptr) CUSMITH_TRY(cudaMemPoolTrimTo(pool, 0));
    }
    return cudaSuccess;
  }

 private:
  static scratch_pools& instance() {
    static scratch_pools all;
    return all;
  }

  static cudaError_t create(int device, cudaMemPool_t& pool) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    CUSMITH_TRY(cudaMemPoolCreate(&pool, &properties));
    u64 kept = tuning{}.most_scratch;
    return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
  }

  std::mutex mutex_;
  std::vector<cudaMemPool_t> pools_;
};

namespace {

inline cudaError_t is_capturing(cudaStream_t stream, bool& capturing) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  const cudaError_t status = cudaStreamIsCapturing(stream, &capture);
  capturing = capture != cudaStreamCaptureStatusNone;
  return status;
}

/// Calls `work(scratch)` with the `given` scratch; or, where that is null, with `bytes` that are
/// allocated before it on the stream, and freed after.
template <class Work>
cudaError_t with_scratch(void* given, size_t bytes, int device, cudaStream_t stream, Work work) {
  if (given != nullptr || bytes == 0) return work(given);
  const relaxed_capture relaxed;
  int has_pools = 0;
  bool capturing = false;
  CUSMITH_TRY(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  CUSMITH_TRY(is_capturing(stream, capturing));
  void* scratch = nullptr;
  const bool on_stream = has_pools != 0 || capturing;
  if (!on_stream) {
    CUSMITH_TRY(cudaMalloc(&scratch, bytes));
  } else if (capturing) {
    // A graph owns its allocations, and needs no pool of ours.
    CUSMITH_TRY(cudaMallocAsync(&scratch, bytes, stream));
  } else {
    cudaMemPool_t pool = nullptr;
    CUSMITH_TRY(scratch_pools::get(device, pool));
    CUSMITH_TRY(cudaMallocFromPoolAsync(&scratch, bytes, pool, stream));
  }
  const cudaError_t worked = work(scratch);
  const cudaError_t waited = on_stream ? cudaSuccess : cudaStreamSynchronize(stream);
  const cudaError_t freed = on_stream ? cudaFreeAsync(scratch, stream) : cudaFree(scratch);
  return worked != cudaSuccess ? worked : waited != cudaSuccess ? waited : freed;
}

}  // namespace
}  // namespace cusmith::detail::scattering
