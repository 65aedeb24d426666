// The numbers that only affect speed or scratch; exact/tuning.cuh has more. They were chosen on an
// H200.
#pragma once

#include "../platform/base.cuh"

namespace cusmith::detail::scattering {

enum class method { automatic, cached, copies, partitioned, rows, ordered_rows };

/// Where the f32 results of narrow floats are kept.
enum class staging { automatic, one_block, dense, sparse };

/// What the host decides by. Counts are of elements, unless they say rows. Tests force a method
/// here, and shrink the limits so that small inputs take several passes.
struct tuning {
  method forced_method = method::automatic;
  staging forced_staging = staging::automatic;

  // The limits of a pass. Kernels count in 32 bits.
  u64 widest_slice = 1 << 20;
  u64 most_in_window = 1U << 31;
  u64 most_in_pass = 1 << 30;
  /// A call takes up to two such shares. Each route says how it divides them among its lists.
  u64 scratch_share = 512 << 20;
  u32 most_shared_bytes = ~0U;

  u32 cached_blocks_per_multiprocessor = 8;
  u64 fewest_for_cache = 1 << 13;

  u64 fewest_for_copies = 1 << 13;
  /// Copying a table pays from this many updates for each of its elements.
  u64 reuse_for_copies = 4;
  /// A table that exceeds shared memory is cut into shares, and the input is read for each.
  u32 most_shares = 3;
  u64 fewest_for_shares = 1 << 22;
  /// The updates that make another block worth its copy.
  u32 least_in_copies_block = 8192;
  u32 most_copied_bytes = 160 << 10;

  u64 fewest_for_partition = 1 << 22;
  /// Partitioning pays up to this many elements of the table for each update.
  u64 sparsest_partition = 8;
  u32 most_partition_windows = 8;
  u32 most_buckets = 4096;
  /// Sampling the input for skew takes a launch of its own.
  u64 fewest_for_stretches = 1 << 23;
  u32 fewest_tiles_in_stretch = 2;
  u32 most_bucket_copies = 4;
  /// Two small blocks overlap their phases. A large one's tile has more for each bucket.
  u32 partition_threads = 512;
  u32 most_buckets_for_small_blocks = 600;

  /// Rows are taken element by element below a width: in general, where the table's atomics are
  /// quick, and where the table could be copied.
  u64 narrowest_rows = 4;
  u64 narrowest_quick_rows = 3;
  u64 narrowest_uncopied_rows = 16;
  u64 fewest_for_rows = 1 << 21;
  u32 row_blocks_per_multiprocessor = 4;
  /// Ordered rows are read at random, at which memory is slow unless they are long.
  u64 narrowest_for_ordering = 64;
  u64 fewest_for_ordering = 1 << 22;
  /// Ordering rows pays from this many updates for each row of the table, and this many rows.
  u64 reuse_for_ordering = 2;
  u64 fewest_rows_for_ordering = 256;
  u32 most_ordering_bins = 1024;

  /// Exact sums go row by row from this width. A row is cut up once it exceeds its fair share of
  /// the updates, which lies between these two.
  u64 narrowest_for_row_jobs = 32;
  u32 least_share_of_row = 32;
  u32 most_share_of_row = 256;

  u64 most_for_one_block = 1 << 16;
  /// Finding a row's place in a hash table costs as much as clearing and reading this many floats.
  u64 hashing_cost = 16;
};

// What kernels are compiled for.

inline constexpr u32 most_threads = 1024;

inline constexpr u32 staging_threads = 256;
inline constexpr int held_for_staging = 4;
inline constexpr u32 positions_threads = 256;
inline constexpr int held_for_positions = 4;

/// A bucket's job has at least so many updates before it is split.
inline constexpr u32 least_in_job = 8192;

inline constexpr u32 cached_threads = 256;
inline constexpr u32 cache_slots = 256;
/// How many of its latest keys a block remembers, to notice those that come again.
inline constexpr u32 remembered_keys = 1024;
inline constexpr int held_for_cached = 4;

/// The updates that a thread holds at once, by the size of a partial result.
template <class Partial>
inline constexpr int held_for_copies = sizeof(Partial) <= 8 ? 8 : 4;
template <class Partial>
inline constexpr int held_for_buckets = sizeof(Partial) <= 4 ? 8 : 4;
template <class Partial>
inline constexpr int held_for_partition = 64 / sizeof(Partial);

/// Of a warp's 32 lanes, how many must show a pattern before the warp acts on it.
inline constexpr u32 lanes_with_repeats = 5;
inline constexpr u32 lanes_with_runs = 12;
inline constexpr u32 lanes_with_key = 10;
inline constexpr u32 lanes_with_leftovers = 12;
inline constexpr u32 lanes_with_bucket = 10;
inline constexpr u32 lanes_in_order = 28;
/// For this many tiles after meeting an index twice, a warp sends nothing straight to the table.
inline constexpr u32 wary_tiles = 16;

/// With so many copies of a table, threads seldom meet whatever their keys.
inline constexpr u32 copies_without_condensing = 512;

/// The shared memory for a block's busiest keys, and how they are found.
inline constexpr u32 seat_bytes = 16 << 10;
inline constexpr u32 batches_between_votes = 16;
inline constexpr u32 fewest_votes = 4;

/// A stretch is skewed if this share of a sample of 1,024 updates repeats a key.
inline constexpr u32 skewed_percent = 15;

inline constexpr int held_for_placing = 8;

inline constexpr u32 row_threads = 256;
inline constexpr u32 rows_per_thread = 8;
inline constexpr int row_loads_in_flight = 4;

/// So many updates of narrow floats are staged in one block's shared memory.
inline constexpr u32 most_rows_in_one_block = 2048;

}  // namespace cusmith::detail::scattering
