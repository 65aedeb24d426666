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

/// What a variant's accumulator can take.
enum class method_set { all, of_exact_sums, of_records, of_records_without_atomics, only_grouped };

/// Those that serve a variant. The first forces nothing.
inline std::vector<way> scatter_ways(method_set methods) {
  using detail::scattering::verdict;
  using detail::scattering::when;
  std::vector<way> all;
  const auto add = [&](const char* name, method forced) -> tuning& {
    all.push_back({name, {}});
    all.back().tuned.forced_method = forced;
    return all.back().tuned;
  };
  const auto add_partitioned = [&](const char* name, verdict forced) {
    tuning& tuned = add(name, method::partitioned);
    tuned.forced_selecting = when::never;
    tuned.forced_verdict = forced;
  };
  add("automatic", method::automatic);
  const bool of_words = methods == method_set::all || methods == method_set::of_exact_sums;
  if (methods != method_set::only_grouped) {
    add("privatized", method::privatized);
    add_partitioned("partitioned", verdict::partition);
  }
  if (of_words) add("selected", method::partitioned).forced_selecting = when::always;
  add("grouped", method::grouped).forced_hashing = when::never;
  add("hashed", method::grouped).forced_hashing = when::always;
  if (methods == method_set::of_exact_sums) {
    add_partitioned("ordered", verdict::automatic);
    all.back().tuned.fewest_for_order_check = 0;
  }
  if (methods != method_set::all && methods != method_set::of_records) return all;
  add("direct", method::direct);
  add("hot", method::direct).forced_verdict = verdict::skewed;
  if (!of_words) return all;
  add("chunked", method::chunked);
  add("merged", method::chunked).forced_verdict = verdict::skewed;
  add_partitioned("surveyed", verdict::automatic);
  add_partitioned("skewed", verdict::skewed);
  add_partitioned("local", verdict::local);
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
  if (chooses(6)) {
    tuned.least_in_job = 600;
    tuned.widest_band = 32;
    tuned.fewest_threads = 0;
  }
  if (chooses(7)) {
    tuned.least_in_whole_row = 4;
    tuned.most_in_whole_row = chooses(5) ? 16 : 4;

    tuned.least_in_short_row = tuned.most_in_short_row = 2;
  }
  if (chooses(8)) {
    // Where updates cost more, more blocks share a table, as they do for a long input.
    tuned.costs.private_update *= 1000;
    tuned.costs.exact_update *= 1000;
  }
  if (chooses(9)) tuned.fewest_for_merging = 500;
  return tuned;
}

inline constexpr unsigned int cramping_bits = 10;

}  // namespace cusmith::testing
