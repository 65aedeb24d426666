// Holds arg_min and arg_max against a reference that looks at all the updates at once.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "inputs.hpp"

namespace cusmith::testing {
namespace {

using updates = std::vector<step>;

/// Applies each list to a zeroed cell of its own, all shuffled together, and then reads the cells.
std::vector<value> accumulate(const test_case& subject, place where,
                              const std::vector<updates>& lists, bool shuffled,
                              random_bits& random) {
  trial work;
  work.where = where;
  work.launch = shapes[random() % shapes.size()];
  work.memory.resize(lists.size() * subject.cell_size);
  for (unsigned int cell = 0; cell < lists.size(); ++cell) {
    for (const step& call : lists[cell]) work.steps.push_back({cell, form::bare, call.a, call.b});
  }
  if (shuffled) std::shuffle(work.steps.begin(), work.steps.end(), random);
  run(subject, work);
  work.steps.clear();
  for (unsigned int cell = 0; cell < lists.size(); ++cell)
    work.steps.push_back({cell, form::fetch, {}, {}});
  return run(subject, work);
}

/// Lists of few edge values, of which the first is empty, and long ones with ties.
std::vector<updates> some_lists(const format& type, random_bits& random,
                                unsigned long long last_index) {
  const std::vector<bits> edges = edge_values(type);
  std::vector<updates> lists(150);
  for (std::size_t cell = 1; cell < lists.size(); ++cell) {
    const bool few = cell < 140;
    for (std::size_t i = 0; i < (few ? 1 + cell % 4 : 300); ++i) {
      bits number = few ? edges[random() % edges.size()] : lively_value(type, "", random);
      if (i != 0 && random() % 4 == 0) number = to_bits(lists[cell][random() % i].a);
      const unsigned long long indices[] = {0, last_index, random() % last_index, random() % 100};
      lists[cell].push_back({0, form::bare, to_value(number), {indices[random() % 4], 0}});
    }
  }
  return lists;
}

}  // namespace

void check_arg_cell(const test_case& subject, bool on_device) {
  const format type = format_of(subject);
  const auto canonical = canonical_for(subject);
  const bool wants_least = std::string(subject.operation) == "arg_min";
  const auto is_nan = [&](bits number) {
    return type.has_floats() && std::isnan(type.decode(number));
  };
  const auto beats = [&](const step& x, const step& y) {
    const bits a = canonical(to_bits(x.a));
    const bits b = canonical(to_bits(y.a));
    if (a == b) return x.b.low < y.b.low;
    return is_nan(a) || (!is_nan(b) && is_less(type, a, b) == wants_least);
  };
  random_bits random(2);
  for (const place where : places(on_device)) {
    for (const bool shuffled : {false, true}) {
      const std::vector<updates> lists =
          some_lists(type, random, subject.cell_size == 16 ? ~0ULL >> 1 : 0xFFFFFFFE);
      const std::vector<value> read = accumulate(subject, where, lists, shuffled, random);
      REQUIRE(read[0].high == ~0ULL);
      for (std::size_t cell = 1; cell < lists.size(); ++cell) {
        const step winner = *std::min_element(lists[cell].begin(), lists[cell].end(), beats);
        INFO(where << ": " << hex{read[cell].low} << " won, not " << hex{to_bits(winner.a)});
        REQUIRE((canonical(read[cell].low) == canonical(to_bits(winner.a))));
        REQUIRE(read[cell].high == winner.b.low);
      }
    }
  }
}

}  // namespace cusmith::testing
