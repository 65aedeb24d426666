// Moves updates into one list by bin, once it is known where each bin starts. A block sorts a tile
// in shared memory first, so that it writes runs of updates.
#pragma once

#include "scan.cuh"

namespace cusmith::detail::scattering {

/// The shared memory of a block that places updates. Each has a row and a payload.
template <class Payload>
class placer {
 public:
  static constexpr int held = held_for_placing;

  CUSMITH_FUNCTION static size_t bytes(u32 threads, u32 bins) {
    return threads * held * (sizeof(u32) + sizeof(Payload)) + 2 * bins * sizeof(u32);
  }

  CUSMITH_DEVICE placer(void* memory, u32 bins)
      : bins_(bins),
        payloads_(static_cast<Payload*>(memory)),
        rows_(reinterpret_cast<u32*>(payloads_ + blockDim.x * held)),
        starts_(rows_ + blockDim.x * held),
        targets_(starts_ + bins) {}

  /// The whole block places a tile, but for the rows that are `nowhere`. `reserve(bin, count)`
  /// gives a place in the list for so many, and `write(place, row, payload)` fills one. `MayRepeat`
  /// says that a warp's lanes often have one bin.
  template <bool MayRepeat, class BinOf, class Reserve, class Write>
  CUSMITH_DEVICE void place(const u32 (&rows)[held], const Payload (&payloads)[held], BinOf bin_of,
                            Reserve reserve, Write write) const {
    fill_shared(starts_, bins_, 0);
    block::sync();
    u32 ranks[held];
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      if constexpr (MayRepeat) {
        ranks[j] = take_number(starts_, rows[j] != nowhere ? bin_of(rows[j]) : nowhere);
      } else {
        ranks[j] = rows[j] != nowhere ? count_up(starts_ + bin_of(rows[j]), 1) : 0;
      }
    }
    block::sync();
    for (u32 bin = threadIdx.x; bin < bins_; bin += blockDim.x)
      targets_[bin] = starts_[bin] != 0 ? reserve(bin, starts_[bin]) : 0;
    block::sync();
    const u32 count = scan_in_place(starts_, bins_);
    for (u32 bin = threadIdx.x; bin < bins_; bin += blockDim.x) targets_[bin] -= starts_[bin];
    CUSMITH_UNROLL
    for (int j = 0; j < held; ++j) {
      if (rows[j] == nowhere) continue;
      const u32 place = starts_[bin_of(rows[j])] + ranks[j];
      rows_[place] = rows[j];
      payloads_[place] = payloads[j];
    }
    block::sync();
    for (u32 i = threadIdx.x; i < count; i += blockDim.x)
      write(targets_[bin_of(rows_[i])] + i, rows_[i], payloads_[i]);
  }

 private:
  u32 bins_;
  Payload* payloads_;
  u32* rows_;
  /// For each bin, where it starts in the tile, and how much later it starts in the list.
  u32* starts_;
  u32* targets_;
};

}  // namespace cusmith::detail::scattering
