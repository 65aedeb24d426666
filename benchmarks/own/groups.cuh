// The indices that a config's own types and operations are timed on.
#pragma once

#include "../bench.cuh"

namespace bench {

struct groups {
  std::string pattern;
  unsigned int cells;
  device_array<int> index;

  unsigned int count() const { return static_cast<unsigned int>(index.size()); }
};

/// Calls `race(work, groups)` for 2^24 updates into each of `sizes`, uniform and zipf; then for
/// drawn sizes and real indices. It leaves out what the command line doesn't ask for.
void for_each_grouping(const std::string& name, const std::vector<unsigned int>& sizes,
                       const std::function<void(const std::string&, const groups&)>& race);

/// Whether it asks to time each of scatter's methods too.
bool forces_methods();

/// Whether `same(a[i], b[i])` for all elements.
template <class T, class Same>
bool all_match(const device_array<T>& a, const device_array<T>& b, Same same) {
  const device_array<int> differs(1);
  for_each(a.size(),
           [=, x = a.data(), y = b.data(), flag = differs.data()] __device__(std::size_t i) {
             if (!same(x[i], y[i])) *flag = 1;
           });
  return differs.to_host()[0] == 0;
}

template <class T>
void fill(const device_array<T>& array, T value) {
  for_each(array.size(), [=, to = array.data()] __device__(std::size_t i) { to[i] = value; });
}

void race_boxes();
void race_group_by();
void race_moments();
void race_paths();
void race_spellings();

}  // namespace bench
