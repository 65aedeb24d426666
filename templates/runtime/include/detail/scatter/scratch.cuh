// Where a call's scratch comes from, and how it is divided.
#pragma once

// The standard library doesn't compile under macros of these names, such as those of windows.h.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#include <mutex>
#include <vector>
#pragma pop_macro("min")
#pragma pop_macro("max")

#include "context.cuh"

namespace cusmith::detail::scattering {

/// Hands out aligned arrays from scratch. Without scratch, it only adds up their sizes.
class arena {
 public:
  arena() = default;
  explicit arena(void* scratch) : start_(static_cast<u8*>(scratch)) {
    start_ += (0 - address_of(scratch)) % alignment;
  }

  template <class T>
  T* take(size_t count) {
    u8* const taken = start_ == nullptr ? nullptr : start_ + used_;
    used_ += round_up(count * sizeof(T), alignment);
    return reinterpret_cast<T*>(taken);
  }

  /// What has been taken, with room to align scratch that starts anywhere.
  size_t bytes() const { return used_ == 0 ? 0 : used_ + alignment; }

 private:
  static constexpr size_t alignment = 256;

  u8* start_ = nullptr;
  size_t used_ = 0;
};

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
    u64 kept = 2 * tuning{}.scratch_share;
    return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
  }

  std::mutex mutex_;
  std::vector<cudaMemPool_t> pools_;
};

inline cudaError_t allocate(void*& scratch, size_t bytes, const context& on) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  CUSMITH_TRY(cudaStreamIsCapturing(on.stream, &capture));
  // A graph owns its allocations, and needs no pool of ours.
  if (capture != cudaStreamCaptureStatusNone) return cudaMallocAsync(&scratch, bytes, on.stream);
  cudaMemPool_t pool = nullptr;
  CUSMITH_TRY(scratch_pools::get(on.device, pool));
  return cudaMallocFromPoolAsync(&scratch, bytes, pool, on.stream);
}

/// Calls `work(arena)` with `needed` bytes: the caller's, or else allocated and freed on the
/// stream.
template <class Work>
cudaError_t with_scratch(size_t needed, void* given, size_t given_bytes, const context& on,
                         Work work) {
  if (needed == 0) return work(arena());
  if (given != nullptr) return given_bytes < needed ? cudaErrorInvalidValue : work(arena(given));
  void* allocated = nullptr;
  CUSMITH_TRY(allocate(allocated, needed, on));
  const cudaError_t worked = work(arena(allocated));
  const cudaError_t freed = cudaFreeAsync(allocated, on.stream);
  return worked != cudaSuccess ? worked : freed;
}

}  // namespace cusmith::detail::scattering
