#include "inputs.hpp"

#include <cmath>

namespace cusmith::testing {
namespace {

bits any_bits(const format& type, random_bits& random) {
  const bits high = random();
  return (high << 64 | random()) & type.ones();
}

/// Bytes of 0 and 1 are valid in any member: a bool, an enum, or a float that is no NaN.
bits opaque_value(const format& type, random_bits& random) {
  return any_bits(type, random) & type.ones() / 0xFF;
}

std::vector<bits> edge_parts(const format& type) {
  const bits sign = bits{1} << (type.part_width() - 1);
  const bits least_normal = bits{1} << type.mantissa_bits;
  const bits infinity = sign - least_normal;
  const bits one = type.encode(1);
  std::vector<bits> parts = {0,       1,       least_normal - 1, least_normal, least_normal + 1,
                             one,     one + 1, infinity - 1,     infinity,     infinity + 1,
                             sign - 1};
  // Half of 1's last place makes a tie. Around 2^-100, an f32 add changes its method.
  for (const double number : {std::ldexp(1, -type.mantissa_bits - 1), 0.5, 3.0, 0x1p-100,
                              0x1.fp-101, 0x1p-103, 0x1p-120}) {
    if (type.encode(number) != 0) parts.push_back(type.encode(number));
  }
  for (std::size_t i = 0, positives = parts.size(); i < positives; ++i)
    parts.push_back(parts[i] | sign);
  return parts;
}

}  // namespace

std::vector<bits> edge_values(const format& type) {
  if (type.kind == format::boolean) return {0, 1};
  random_bits random(1);
  std::vector<bits> values;
  if (type.kind == format::opaque) {
    values = {0, type.ones() / 0xFF};
    while (values.size() < 16) values.push_back(opaque_value(type, random));
  } else if (type.has_floats()) {
    const std::vector<bits> parts = edge_parts(type);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      values.push_back(
          type.from_parts([&](int k) { return parts[i * (1 + 6 * k) % parts.size()]; }));
    }
    while (values.size() < 42) values.push_back(any_bits(type, random));
  } else {
    const bits half = type.ones() >> type.width / 2;
    const bits most = type.ones() >> 1;
    values = {0,          1,        2,    3,        7,        half,
              half + 1,   most - 1, most, most + 1, most + 2, type.ones() - 1,
              type.ones()};
    while (values.size() < 18) values.push_back(any_bits(type, random));
  }
  return values;
}

std::vector<bits> edge_operands(const test_case& subject) {
  const format type = format_of(subject);
  const std::string name = subject.operation;
  if (subject.expression != nullptr || (name != "set_bit" && name != "clear_bit"))
    return edge_values(type);
  std::vector<bits> indices(type.width);
  for (int i = 0; i < type.width; ++i) indices[i] = i;
  return indices;
}

bits lively_value(const format& type, const std::string& operation, random_bits& random) {
  if (type.kind == format::opaque) return opaque_value(type, random);
  if (type.kind == format::boolean) return random() % 2;
  if (operation == "compare_and_swap") return type.ones() / 3 * (random() % 3);
  if (type.has_floats()) {
    const auto between = [&](double low, double high) {
      return type.encode(std::uniform_real_distribution<>(low, high)(random));
    };
    return type.from_parts([&](int i) {
      if (operation != "mul") return between(-1, 1);
      if (i % 2 == 0) return between(0.875, 1.125);
      return type.kind == format::complex ? between(-0.1, 0.1) : between(-1.125, -0.875);
    });
  }
  const bits one_bit = bits{1} << random() % type.width;
  if (operation == "set_bit" || operation == "clear_bit") return random() % type.width;
  if (operation == "and") return type.ones() ^ one_bit;
  if (operation == "or") return one_bit;
  if (operation.rfind("logical", 0) == 0) return random() % 2 * one_bit;
  if (operation == "add_sat") return (random() % 7 - bits{type.is_signed ? 3U : 0U}) & type.ones();
  return any_bits(type, random) | (operation == "mul" ? 1 : 0);
}

const std::vector<pattern>& contention_patterns() {
  static const std::vector<pattern> patterns = {
      {"one cell", 1, [](unsigned int, random_bits&) { return 0U; }},
      {"neighbours in turn", 5, [](unsigned int call, random_bits&) { return call % 5; }},
      {"runs", 23, [](unsigned int call, random_bits&) { return call / 11 % 23; }},
      {"consecutive cells", 127, [](unsigned int call, random_bits&) { return call % 127; }},
      {"scattered", 61, [](unsigned int, random_bits& random) { return unsigned(random() % 61); }},
      // No two adjacent lanes share a word, so they first try alone.
      {"far apart", 13, [](unsigned int call, random_bits&) { return call % 4 * 4; }},
  };
  return patterns;
}

}  // namespace cusmith::testing
