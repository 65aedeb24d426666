// What the kernels are compiled for. But for two, these numbers only affect speed.
#pragma once

#include "../../platform/numbers.cuh"

namespace cusmith::detail::scattering {

/// The block of the kernels whose threads work alone.
inline constexpr u32 simple_threads = 256;

/// The updates that a thread holds at once, by kernel and by the size of a partial result.
inline constexpr int held_for_chunked = 4;
inline constexpr int held_for_positions = 4;
inline constexpr int held_for_ranking = 4;
inline constexpr int held_for_listing = 4;
inline constexpr int held_for_placing = 2;
inline constexpr int held_for_finishing = 4;
inline constexpr int held_for_rows = 8;
template <class Partial>
inline constexpr int held_for_privatized = sizeof(Partial) <= 8    ? 8
                                           : sizeof(Partial) <= 40 ? 4
                                                                   : 2;
template <class Partial>
inline constexpr int held_for_buckets = sizeof(Partial) <= 4 ? 8 : 4;
CUSMITH_FUNCTION constexpr int held_for_partition(size_t partial_bytes) {
  return static_cast<int>(64 / larger(partial_bytes, 4));
}

/// A block that reads records by their numbers needs more registers than 1,024 threads have.
inline constexpr u32 numbered_threads = 512;
/// So many rounds more than it has updates tell a warp that some locks are busy.
inline constexpr u32 rounds_when_crowded = 5;

/// The largest partial result that a block keeps a table of, in bytes.
inline constexpr size_t largest_in_table = 72;

/// A cache has so many slots for each update of a tile, so that few keys want the same slot.
inline constexpr u32 slots_per_update = 2;

/// With so many copies of a table, threads seldom meet whatever their keys.
inline constexpr u32 copies_without_merging = 512;

/// A tile that is in order is read once for each of its buckets, which are at most so many.
inline constexpr u32 most_buckets_in_ordered_tile = 3;
/// With so many lanes in one bucket, a warp ranks them by itself.
inline constexpr u32 lanes_with_bucket = 10;
/// For this many tiles after meeting a key twice, a warp sends nothing straight to the table.
inline constexpr u32 wary_tiles = 16;
/// A section of the input is skewed if this share of its sample repeats a row.
inline constexpr u32 skewed_percent = 15;
/// From this share on, it is not left to plain atomics.
inline constexpr u32 contended_percent = 5;

inline constexpr u32 row_threads = 256;
/// The bins in which a block looks for repeats among a sample of one row for each thread.
inline constexpr u32 sample_bins = 2048;

inline constexpr u32 segmented_threads = 128;
/// The threads on a multiprocessor that leave each the registers for its loads and its totals.
CUSMITH_FUNCTION constexpr u32 resident_for_walking(size_t total_bytes, u32 columns, u32 packets,
                                                    size_t location_bytes) {
  if (total_bytes > 16) return total_bytes > 64 ? 256 : 512;
  if (total_bytes * columns > 16 || total_bytes > 8 || packets > 1) return 1024;
  // The host only sizes grids by this.
  if (CUSMITH_SM && !CUSMITH_HAS_MANY_THREADS) return 1024;
  return columns == 1 && location_bytes <= 4 ? 1536 : 1280;
}
/// A team takes so many adjacent updates at a time. This one does decide the order of merges.
inline constexpr u32 updates_in_run = 4;
/// The runs whose loads a thread has in flight, if it takes so many bytes of each update.
CUSMITH_FUNCTION constexpr u32 runs_for_walking(size_t bytes) { return bytes <= 4 ? 2 : 1; }
/// The updates that it takes at once after those, by the length of its packets. It does the
/// arithmetic for as many whether or not they exist.
CUSMITH_FUNCTION constexpr u32 held_for_rest(u32 length) { return length > 1 ? 2 : 4; }
/// The single columns that a thread takes of a row that it can't take in packets.
inline constexpr u32 spread_columns = 4;
/// Where the pieces of a row are merged, each team takes a power of two of them. This too decides
/// an order.
inline constexpr u32 children_for_team_bits = 5;
template <class Total>
inline constexpr u32 held_for_joining = sizeof(Total) <= 16 ? 8 : 2;

/// An exact sum's window leaves at least so many places beyond those of its sample.
inline constexpr int places_above_sample = 7;
inline constexpr int places_below_sample = 12;

}  // namespace cusmith::detail::scattering
