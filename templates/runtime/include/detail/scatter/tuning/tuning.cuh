// What the host decides by. Any choice gives a right result.
#pragma once

#include "../../platform/base.cuh"
#include "costs.cuh"

namespace cusmith::detail::scattering {

enum class method { automatic, direct, chunked, privatized, partitioned, grouped };

/// What a survey can decide for a section of the input (kernels/survey.cuh). Forcing `skewed` also
/// makes the methods `direct` and `chunked` merge, and `local` keeps them from it.
enum class verdict : u8 { automatic, partition, skewed, local };

enum class when { automatic, never, always };

/// Tests force a choice here, and shrink the limits so that small inputs take several passes.
struct tuning {
  method forced_method = method::automatic;
  when forced_hashing = when::automatic;
  when forced_selecting = when::automatic;
  verdict forced_verdict = verdict::automatic;

  /// What a call allocates at most, in bytes.
  u64 most_scratch = 1 << 30;
  u32 most_shared_bytes = ~0U;

  // The limits of a pass, in elements. Kernels count in 31 bits.
  u64 widest_slice = 1 << 20;
  u64 most_in_window = (1U << 31) - (1 << 20);
  u64 most_in_pass = 1 << 30;

  /// Beyond this, a larger table in shared memory gains less than a smaller L1 cache loses.
  u32 most_copied_bytes = 160 << 10;

  u32 most_buckets = 4096;
  u32 most_bucket_copies = 4;
  /// Two small blocks overlap their phases. A large one's tile has more for each bucket.
  u32 most_buckets_for_small_blocks = 600;
  u32 least_in_job = 8192;
  /// An exact sum checks whether its indices are in order from so many elements.
  u32 fewest_for_order_check = 1 << 22;

  /// From so many packets, a block of the method `direct` looks for hot rows. It merges where one
  /// thread in `rarest_repeat` finds one.
  u32 fewest_for_merging = 1 << 15;
  u32 rarest_repeat = 5;
  u32 most_direct_threads = 512;

  /// The most threads that share a row in the method `chunked`, and its blocks on a multiprocessor.
  u32 widest_team = 64;
  u32 chunked_blocks = 4;

  /// The method `grouped` hashes the rows of a table that has more than so many for each update,
  /// beyond those that take less time to go through than hashing does.
  u32 sparsest_unhashed = 8;
  u32 fewest_hashed_rows = 1 << 20;

  /// The widest band of a segmented reduction, in threads. Its grid fills the device at most so
  /// many times, or half as many where threads have single columns or adjacent rows.
  u32 widest_band = 1024;
  u32 segmented_waves = 8;

  // These decide the order of its merges, and so the last bits of a float sum by a plan.

  /// A row is split if it has more than this share of all updates, which is kept between two
  /// bounds.
  u32 pieces_for_all = 4096;
  u32 least_in_whole_row = 64;
  u32 most_in_whole_row = 1024;
  /// Within the upper bound, pieces are taken together until each team has so many updates.
  u32 least_for_piece_team = 64;
  /// A row is short if it has up to four times the mean, which is kept between two bounds.
  u32 least_in_short_row = 32;
  u32 most_in_short_row = 256;
  /// With fewer updates, a short row has half as many, as the call would wait for the longest.
  u32 few_updates = 1 << 18;
  /// Teams share short rows while each has so many updates of a mean one, or the call has few
  /// threads.
  u32 updates_for_team = 16;
  u32 fewest_threads = 1 << 16;
  /// From this width on, a thread takes several single columns if it can't take packets.
  u32 narrowest_spread = 13;

  unit_costs costs = {};
};

}  // namespace cusmith::detail::scattering
