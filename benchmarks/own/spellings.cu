// A user's spellings of two built-in operations, beside those.
#include <cusmith/scatter/f32.cuh>

#include "ours.cuh"

namespace bench {
namespace {

template <class Own, class BuiltIn>
void race_spelling(const std::string& work, const groups& by) {
  // Small whole numbers, whose sums have one result.
  const bool sums = std::is_same_v<BuiltIn, cusmith::op::add>;
  const device_array<float> values(by.count());
  for_each(by.count(), [=, to = values.data()] __device__(std::size_t i) {
    to[i] = sums ? rintf(4 * uniform(i)) + 0.5F : uniform(i);
  });
  const float* const terms = values.data();
  const device_array<float> out(by.cells);
  const device_array<float> right(by.cells);
  const auto reset = [&](const device_array<float>& table) { fill(table, -2.0F); };
  reset(right);
  scatters<BuiltIn>("", right.data(), by, terms).front().launch();

  std::vector<contender> all = scatters<Own>("cusmith", out.data(), by, terms);
  all.push_back(scatters<BuiltIn>("built in", out.data(), by, terms).front());
  race(
      work, by.pattern, [&] { reset(out); }, all,
      [&] { return same_bytes(out.data(), right.data(), out.bytes()); });
}

}  // namespace

void race_spellings() {
  const std::vector<unsigned int> sizes = {256, 40000, 1000000, 1 << 24};
  for_each_grouping("max", sizes, race_spelling<cusmith::op::own_max, cusmith::op::max>);
  for_each_grouping("add", sizes, race_spelling<cusmith::op::own_add, cusmith::op::add>);
}

}  // namespace bench
