// Holds arg_min, arg_max and exact_sum against references that look at all the updates at once.
#include <algorithm>
#include <bitset>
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
                                unsigned long long last_index = 1) {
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

/// A two's complement number in units of 2^-149, with room for any sum of floats.
using fixed_point = std::bitset<320>;

void add_to(fixed_point& sum, fixed_point term) {
  while (term.any()) {
    const fixed_point carries = sum & term;
    sum ^= term;
    term = carries << 1;
  }
}

fixed_point negated(fixed_point number) {
  add_to(number.flip(), 1);
  return number;
}

double exactly_rounded_sum(const format& type, const updates& list) {
  fixed_point sum;
  double special = 0;
  for (const step& call : list) {
    const double number = type.decode(to_bits(call.a));
    if (!std::isfinite(number)) {
      special += number;
    } else if (number != 0) {
      const int place = std::max(std::ilogb(number) - 23, -149);
      const fixed_point term = fixed_point(std::llround(std::ldexp(std::fabs(number), -place)))
                               << (place + 149);
      add_to(sum, number < 0 ? negated(term) : term);
    }
  }
  if (special != 0) return special;
  const bool negative = sum[sum.size() - 1];
  if (negative) sum = negated(sum);
  // 50 bits, the last of which stands for all below it, round to 24 as the whole would.
  int place = -149;
  for (; (sum >> 50).any(); ++place) sum = sum >> 1 | (sum & fixed_point(1));
  return std::ldexp(static_cast<double>(sum.to_ullong()), place) * (negative ? -1 : 1);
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

void check_exact_sum(const test_case& subject, bool on_device) {
  const format type = format_of(subject);
  const auto canonical = canonical_for(subject);
  random_bits random(3);
  for (const place where : places(on_device)) {
    std::vector<updates> lists = some_lists(type, random);
    const auto put = [&](std::size_t cell, double number) {
      lists[cell].push_back({0, form::bare, to_value(type.encode(number)), {}});
    };
    // Terms that cancel, over the whole range, around a tie that a far smaller term may break.
    for (std::size_t cell = 1; cell < 60; ++cell) {
      lists[cell].clear();
      for (int i = 0; i < 20; ++i) {
        const double noise = type.decode(random() % 0x7F800000);
        put(cell, noise);
        put(cell, -noise);
      }
      const double big = type.decode(0x20000000 + random() % 0x5F800000) * (cell % 2 == 0 ? 1 : -1);
      put(cell, big);
      put(cell, std::ldexp(1, std::ilogb(big) - 24));
      put(cell, std::ldexp(static_cast<double>(cell % 3) - 1, -149));
    }
    for (const bool shuffled : {false, true, true}) {
      const std::vector<value> read = accumulate(subject, where, lists, shuffled, random);
      for (std::size_t cell = 0; cell < lists.size(); ++cell) {
        const bits expected = type.encode(exactly_rounded_sum(type, lists[cell]));
        INFO(where << ", cell " << cell << ": " << hex{read[cell].low} << ", not "
                   << hex{expected});
        REQUIRE((canonical(read[cell].low) == expected));
      }
    }
  }
}

}  // namespace cusmith::testing
