// The inputs that a scatter is checked on, with the results that they must give.
#pragma once

#include "inputs.hpp"

namespace cusmith::testing {

struct scatter_load {
  std::string name;
  std::size_t cells = 0;
  std::size_t width = 1;
  /// Some indices are outside the table.
  bool padded = false;
  std::vector<int> index;
  std::vector<bits> values;
  std::vector<bits> before;

  std::vector<bits> after;
  /// How many updates each element gets, and the last one's operand.
  std::vector<unsigned int> updates;
  std::vector<bits> last_operands;
  std::vector<long long> positions;
};

/// Each has values that give one result in any order, provided that narrow floats are kept in f32.
std::vector<scatter_load> scatter_loads(const test_case& subject);

/// The first element of `found` that the contract rules out, or the number of elements.
std::size_t first_wrong(const test_case& subject, const scatter_load& load,
                        const std::vector<bits>& found);

}  // namespace cusmith::testing
