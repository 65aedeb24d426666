// The inputs that a scatter is checked on.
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

  /// `solve` fills in the rest.
  std::vector<bits> after;
  /// How many updates each element gets, and the last one's operand.
  std::vector<unsigned int> updates;
  std::vector<bits> last_operands;
  std::vector<long long> positions;
};

/// Each has values that give one result in any order, provided that narrow floats are kept in f32.
std::vector<scatter_load> scatter_loads(const test_case& subject);

inline bool is_sum(const std::string& operation) {
  return operation == "add" || operation == "add_ftz";
}

/// Calls `visit(element, places)` with the places of each element's values, if it has any.
template <class Visit>
void for_each_sum(const scatter_load& load, Visit visit) {
  std::vector<std::vector<std::size_t>> places(load.before.size());
  for (std::size_t i = 0; i < load.values.size(); ++i) {
    const auto row = static_cast<std::size_t>(load.index[i / load.width]);
    if (row < load.cells) places[row * load.width + i % load.width].push_back(i);
  }
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (!places[at].empty()) visit(at, places[at]);
  }
}

}  // namespace cusmith::testing
