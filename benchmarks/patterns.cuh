// The index patterns that every atomic and reducer variant is timed on.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench.cuh"

namespace bench {

struct pattern {
  std::string name;
  unsigned int updates;
  /// The range that the indices lie in.
  unsigned int cells;
  device_array<unsigned int> indices;
  /// The first `checked` updates, sorted by cell, and where each cell's begin.
  unsigned int checked;
  device_array<unsigned int> sorted;
  device_array<unsigned int> starts;
};

template <class Index>
pattern make_pattern(const char* name, unsigned int updates, unsigned int cells, Index index) {
  std::vector<unsigned int> indices(updates);
  for (unsigned int i = 0; i < updates; ++i) indices[i] = index(i);
  const unsigned int checked = updates / 8;
  std::vector<unsigned int> starts(cells + 1);
  for (unsigned int i = 0; i < checked; ++i) ++starts[indices[i]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<unsigned int> sorted(checked);
  for (unsigned int i = 0; i < checked; ++i) sorted[--starts[indices[i]]] = i;
  using array = device_array<unsigned int>;
  return {name, updates, cells, array(indices), checked, array(sorted), array(starts)};
}

inline unsigned int drawn(unsigned int i) { return hashed(std::size_t{1} << 40 | i); }

constexpr std::size_t standard_patterns = 6;

/// The standard patterns, and after them those that only reducers are run on.
inline const std::vector<pattern>& patterns() {
  static const std::vector<pattern> all = [] {
    using u32 = unsigned int;
    const auto zipf = [](u32 i) {
      return static_cast<u32>(std::exp2(20 * 0x1p-32 * drawn(i))) * 2654435761U % (1 << 20);
    };
    const auto repeating = [](u32 i, u32 period) { return i % period == period - 1 ? i - 1 : i; };
    std::vector<pattern> made;
    made.push_back(make_pattern("one", 1 << 14, 1024, [](u32) { return 0U; }));
    made.push_back(make_pattern("bins", 1 << 19, 1024, [](u32 i) { return drawn(i) % 1024; }));
    made.push_back(make_pattern("zipf", 1 << 17, 1 << 20, zipf));
    made.push_back(make_pattern("runs", 1 << 22, 1 << 17, [](u32 i) { return i / 32; }));
    made.push_back(make_pattern("random", 1 << 24, 1 << 22, [](u32 i) { return drawn(i) >> 10; }));
    made.push_back(make_pattern("dense", 1 << 24, 1 << 24, [](u32 i) { return i; }));
    made.push_back(
        make_pattern("few", 1 << 24, 1 << 22, [&](u32 i) { return drawn(repeating(i, 8)) >> 10; }));
    made.push_back(make_pattern("some", 1 << 24, 1 << 24, [&](u32 i) { return repeating(i, 4); }));
    made.push_back(
        make_pattern("channels", 1 << 22, 1 << 19, [](u32 i) { return i / 32 * 4 + i % 4; }));
    made.push_back(make_pattern("end", 1 << 14, 1, [](u32) { return 0U; }));
    return made;
  }();
  return all;
}

inline const pattern& pattern_named(const char* name) {
  return *std::find_if(patterns().begin(), patterns().end(),
                       [&](const pattern& each) { return each.name == name; });
}

}  // namespace bench
