// The method `partitioned` cuts the table into buckets that fit shared memory. Each tile of the
// input is sorted by bucket and written to its own place in scratch, so no skew can overflow
// anything, and every write is a whole line. This is what its kernels share.
#pragma once

#include "../accumulators/accumulator.cuh"
#include "../tuning/kernels.cuh"

namespace cusmith::detail::scattering {

/// Consecutive buckets whose updates fit scratch together, or one whose updates don't.
struct key_window {
  u32 first_key;
  u32 keys;
  bool oversize;
};

struct partition_layout {
  /// After the buckets comes a spare one for each lane, which takes the updates to be ignored.
  CUSMITH_FUNCTION u32 bins() const { return buckets + 32; }

  /// The counters that follow the buckets' sizes.
  CUSMITH_FUNCTION u32* jobs_taken() const { return sizes + buckets; }
  CUSMITH_FUNCTION u32* tiles_written() const { return sizes + buckets + 1; }
  /// For each bucket, the range of the tiles that have updates for it. The start is kept as its
  /// complement, so that both ends are maxima which begin as zero.
  CUSMITH_FUNCTION u32* inverted_first_tiles() const { return sizes + buckets + 2; }
  CUSMITH_FUNCTION u32* end_tiles() const { return sizes + 2 * buckets + 2; }
  CUSMITH_FUNCTION u32 counters() const { return 3 * buckets + 2; }

  /// Whether the buckets are read from the input (order_check.cuh).
  CUSMITH_DEVICE bool is_ordered() const { return disorder != nullptr && *disorder == 0; }

  /// A check that has failed leaves its counters half filled, so partitioning has a second set.
  CUSMITH_DEVICE partition_layout after_check() const {
    partition_layout own = *this;
    if (disorder != nullptr && *disorder != 0) own.sizes += counters();
    return own;
  }

  /// Under 2^16, and a multiple of 32.
  u32 bucket_keys = 0;
  divider by_bucket;
  u32 buckets = 0;
  u32 tile_size = 0;
  u32 tiles = 0;
  /// A bucket's updates are shared among blocks only if they are more than this.
  u32 least_in_job = 0;
  /// Null, or the keys that this round takes, where the device has chosen them (selection.cuh).
  const key_window* window = nullptr;
  /// Null unless the order is checked.
  u32* disorder = nullptr;
  /// The updates in each bucket; if they are ordered, those of its tiles.
  u32* sizes = nullptr;
  /// For each tile, where each bucket's segment starts in it, and where the last ends.
  u16* starts = nullptr;
  /// For each update, its key's offset in its bucket, and its partial result.
  u16* offsets = nullptr;
  void* values = nullptr;
};

}  // namespace cusmith::detail::scattering
