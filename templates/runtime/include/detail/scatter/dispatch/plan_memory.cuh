// A plan's device memory.
#pragma once

#include <utility>

#include "../../platform/launch.cuh"

namespace cusmith::detail::scattering {

/// The caller's, or else an allocation that it frees.
class plan_memory {
 public:
  plan_memory() = default;
  plan_memory(void* start, size_t bytes) : start_(start), bytes_(bytes), is_given_(true) {}
  plan_memory(plan_memory&& other) noexcept { swap(other); }
  plan_memory& operator=(plan_memory other) noexcept { return swap(other), *this; }

  /// cudaFree waits for the device, and so for every stream that may be applying the plan.
  ~plan_memory() {
    if (is_given_ || start_ == nullptr) return;
    const relaxed_capture relaxed;
    static_cast<void>(cudaFree(start_));
  }

  /// Leaves `fresh` empty if this `is_free` and has room for `bytes` on `device`, and otherwise
  /// allocates it.
  cudaError_t find_room(size_t bytes, int device, bool is_free, plan_memory& fresh) const {
    const bool serves = is_free && start_ != nullptr && bytes <= bytes_;
    if (is_given_) return serves ? cudaSuccess : cudaErrorInvalidValue;
    if (serves && device == device_) return cudaSuccess;
    const relaxed_capture relaxed;
    fresh.bytes_ = bytes;
    fresh.device_ = device;
    return cudaMalloc(&fresh.start_, bytes);
  }

  u8* start() const { return static_cast<u8*>(start_); }
  size_t bytes() const { return bytes_; }

 private:
  void swap(plan_memory& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
    std::swap(device_, other.device_);
    std::swap(is_given_, other.is_given_);
  }

  void* start_ = nullptr;
  size_t bytes_ = 0;
  int device_ = -1;
  bool is_given_ = false;
};

}  // namespace cusmith::detail::scattering
