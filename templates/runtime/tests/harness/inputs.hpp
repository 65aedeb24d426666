// The values and index patterns that the checks feed to a case.
#pragma once

#include <random>

#include "reference.hpp"

namespace cusmith::testing {

using random_bits = std::mt19937_64;

/// Zeros, extremes, and for floats NaNs of both signs, infinities and subnormals.
std::vector<bits> edge_values(const format& type);

/// The same for an operand, which may be a bit's index.
std::vector<bits> edge_operands(const test_case& subject);

/// A value after which many more operations still change the cell.
bits lively_value(const format& type, const std::string& operation, random_bits& random);

/// Which of `cells` cells each of many calls goes to.
struct pattern {
  const char* name;
  unsigned int cells;
  unsigned int (*index)(unsigned int call, random_bits& random);
};

const std::vector<pattern>& contention_patterns();

}  // namespace cusmith::testing
