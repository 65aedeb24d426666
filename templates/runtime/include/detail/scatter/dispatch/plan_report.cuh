// How the host learns the lengths of a plan's lists without waiting: the first call that applies
// the plan writes them to pinned memory, where later calls find them. Until then a call allows for
// the longest lists. That costs scratch and one more launch, and changes no result.
#pragma once

#include "../kernels/segments.cuh"
#include "scratch.cuh"

namespace cusmith::detail::scattering {

/// Plans take the slots of one ring in turn. Each word has its plan's ticket, so a plan that has
/// lost its slot sees that.
class plan_report {
 public:
  /// One that never arrives.
  plan_report() = default;

  static plan_report next() {
    ring& all = the_ring();
    const std::lock_guard<std::mutex> lock(all.mutex);
    plan_report made;
    made.ticket_ = all.last_ticket = all.last_ticket % ~0U + 1;
    made.ring_ = &all;
    made.slot_ = all.slots + made.ticket_ % slot_count;
    return made;
  }

  /// False, with `counts` as it was, if it hasn't arrived.
  bool read(segment_counts& counts) const {
    if (slot_ == nullptr) return false;
    chunk<sizeof counts> values;
    for (u32 k = 0; k < report_slot::words; ++k) {
      const u64 word = slot_->tagged[k];
      if (word >> 32 != ticket_) return false;
      values.parts[k] = static_cast<u32>(word);
    }
    counts = same_bits<segment_counts>(values);
    return true;
  }

  /// Where the current device is to write it; nowhere if it can't.
  cudaError_t open(int device, report_target& target) const {
    if (slot_ == nullptr) return cudaSuccess;
    int can_pin = 0;
    CUSMITH_TRY(cudaDeviceGetAttribute(&can_pin, cudaDevAttrHostRegisterSupported, device));
    if (can_pin == 0) return cudaSuccess;
    ring& all = *ring_;
    const std::lock_guard<std::mutex> lock(all.mutex);
    const relaxed_capture relaxed;
    // CUDA is asked each time, as a reset of the device unpins the ring.
    cudaPointerAttributes known{};
    CUSMITH_TRY(cudaPointerGetAttributes(&known, all.slots));
    if (known.type == cudaMemoryTypeUnregistered)
      CUSMITH_TRY(cudaHostRegister(all.slots, sizeof all.slots,
                                   cudaHostRegisterPortable | cudaHostRegisterMapped));
    void* mapped = nullptr;
    CUSMITH_TRY(cudaHostGetDevicePointer(&mapped, slot_, 0));
    target = {static_cast<report_slot*>(mapped), ticket_};
    return cudaSuccess;
  }

 private:
  static constexpr u32 slot_count = 4096;

  struct ring {
    alignas(4096) report_slot slots[slot_count] = {};
    std::mutex mutex;
    u32 last_ticket = 0;
  };

  /// Never freed, as a kernel may still write to it while the program ends.
  static ring& the_ring() {
    static ring& all = *new ring;
    return all;
  }

  /// The library that applies a plan may have another ring than the one that built it.
  ring* ring_ = nullptr;
  report_slot* slot_ = nullptr;
  u32 ticket_ = 0;
};

}  // namespace cusmith::detail::scattering
