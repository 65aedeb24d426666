// The constants of the cost model in dispatch/cost_model.cuh.
#pragma once

namespace cusmith::detail::scattering {

/// Times in picoseconds, measured on an H200 by `cusmith_scatter_benchmark --methods all`. For
/// another device, those that its multiprocessors share are scaled by their number.
struct unit_costs {
  double multiprocessors = 132;

  // What a method takes for the smallest input.
  double direct_call = 3.4e6;
  double chunked_call = 5.6e6;
  double privatized_call = 10e6;
  double partitioned_call = 30e6;
  double grouped_call = 17e6;
  /// One more small kernel; and what an exact sum adds to a block's job.
  double launch = 1.4e6;
  double exact_job = 4e6;

  /// A thread of `direct`, and how much slower that method is than `chunked` as repeats are merged
  /// less.
  double direct_packet = 5.5;
  double direct_factor = 1.3;

  /// Reading or writing global memory.
  double byte = 0.24;
  /// An atomic's request for a sector, in the L2 cache or not; and each byte of a wide one, by
  /// scalar and by vector instructions.
  double cached_sector = 10.4;
  double uncached_sector = 57;
  double atomic_byte = 0.67;
  double vector_atomic_byte = 0.5;
  /// Atomics on one line of the table wait for each other.
  double same_line = 2000;

  /// A 32-bit update in shared memory, and a key there that is cleared and read back.
  double private_update = 1.65;
  double private_key = 1.5;
  double exact_update = 2.6;
  double exact_key = 14;
  /// Each byte of an update that goes through scratch.
  double partitioned_byte = 1.05;
  /// Sorting an update by row, beyond that where rows are hashed or its arrays leave the L2 cache,
  /// and a team's start on a row.
  double grouped_update = 36;
  double hashed_update = 30;
  double uncached_grouping = 120;
  double segment = 12;
};

}  // namespace cusmith::detail::scattering
