// The numbers that only affect the speed of exact sums. They were chosen on an H200.
#pragma once

#include "../tuning.cuh"

namespace cusmith::detail::scattering::exact {

/// A window is laid around a sample of the terms, with at least so many places to spare.
inline constexpr int places_above_sample = 7;
inline constexpr int places_below_sample = 12;

/// The terms that a thread holds at once.
template <class Bits>
inline constexpr int held_terms = sizeof(Bits) <= 4 ? 8 : 4;

/// The columns of a row that a thread takes, and the most that a block does.
inline constexpr u32 columns_per_thread = 4;
inline constexpr u32 widest_band = 128;

/// A job has at least so many terms before it is split.
inline constexpr u64 least_terms_in_job = 8192;
/// Each bucket's block reads all the updates, up to so many buckets, or so many terms in all.
inline constexpr u64 most_unsorted_buckets = 2;
inline constexpr u64 most_unsorted_terms = 1 << 22;
/// Renumbering an update's row costs as much as clearing and reading this many sums.
inline constexpr u64 renumbering_cost = 64;

/// Wide rows: the blocks that sum them on a multiprocessor, and the updates of a job that may begin
/// last.
inline constexpr u32 row_job_threads = 64;
inline constexpr u32 row_job_blocks = 16;
inline constexpr u32 longest_short_job = 24;
/// The blocks that sort their updates.
inline constexpr u32 listing_threads = 512;
inline constexpr u32 held_for_listing = 4;
/// Their table needs no renumbering up to this many rows for each update.
inline constexpr u64 sparsest_row_jobs = 16;

/// So many blocks of so many threads fit every multiprocessor.
inline constexpr u32 counting_blocks = 2;
inline constexpr u32 counting_threads = 512;
inline constexpr int held_for_counting = 16;

}  // namespace cusmith::detail::scattering::exact
