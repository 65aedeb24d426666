// The ways in which a scatter is run: by each method, and under limits that make a small load take
// the steps of a very large one.
#pragma once

#include <cusmith/detail/scatter/tuning/tuning.cuh>
#include <vector>

namespace cusmith::testing {

using detail::scattering::method;
using detail::scattering::tuning;

struct way {
  const char* name;
  tuning tuned;
};

/// Those that serve a variant. The first forces nothing.
inline std::vector<way> scatter_ways(bool is_exact_sum) {
  using detail::scattering::verdict;
  using detail::scattering::when;
  std::vector<way> all = {
      {"automatic", {}},
      {"privatized", {method::privatized}},
      {"partitioned", {method::partitioned, when::automatic, when::never, verdict::partition}},
      {"selected", {method::partitioned, when::automatic, when::always}},
      {"grouped", {method::grouped, when::never}},
      {"hashed", {method::grouped, when::always}},
  };
  if (is_exact_sum) return all;
  const way in_place[] = {
      {"direct", {method::direct}},
      {"merged", {method::direct, when::automatic, when::automatic, verdict::skewed}},
      {"surveyed", {method::partitioned, when::automatic, when::never}},
      {"skewed", {method::partitioned, when::automatic, when::never, verdict::skewed}},
      {"local", {method::partitioned, when::automatic, when::never, verdict::local}},
  };
  for (const way& each : in_place) all.push_back(each);
  return all;
}

/// Shrinks the limits that the bits of `which` choose.
inline tuning cramped(tuning tuned, unsigned int which, unsigned int cell_size) {
  const auto chooses = [which](int bit) { return (which >> bit & 1) != 0; };
  if (chooses(0)) tuned.widest_slice = 1000;
  if (chooses(1)) tuned.most_in_window = 5000;
  if (chooses(2)) tuned.most_in_pass = 3001;
  if (chooses(3)) tuned.most_scratch = 60000 + 10000 * cell_size;
  if (chooses(4)) {
    tuned.most_buckets = chooses(5) ? 3 : 64;
    tuned.most_shared_bytes = 23000 + 1024 * (cell_size < 4 ? 4 : cell_size);
  }
  if (chooses(6)) tuned.least_in_job = 600;
  if (chooses(7)) tuned.least_in_whole_row = tuned.most_in_whole_row = 4;
  if (chooses(8)) {
    // Where updates cost more, more blocks share a table, as they do for a long input.
    tuned.costs.private_update *= 1000;
    tuned.costs.exact_update *= 1000;
  }
  if (chooses(9)) {
    tuned.fewest_for_sample = 500;
    tuned.merging_microseconds = 0;
  }
  return tuned;
}

inline constexpr unsigned int cramping_bits = 10;

}  // namespace cusmith::testing
