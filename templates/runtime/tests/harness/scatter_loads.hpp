// The inputs that a scatter is checked on.
#pragma once

#include "inputs.hpp"
#include "scatter_job.hpp"

namespace cusmith::testing {

struct scatter_subject {
  /// The table's type, and the operation.
  test_case table;
  scatter_call call;
};

struct scatter_load {
  /// For each element of the table, where its terms are in `values`.
  std::vector<std::vector<std::size_t>> places() const;

  /// Empty unless the indices are sorted, and in the table.
  std::vector<int> offsets() const;

  std::string name;
  std::size_t cells = 0;
  std::size_t width = 1;
  /// Some indices are outside the table.
  bool padded = false;
  std::vector<int> index;
  /// The terms in their own type, and in the table's.
  std::vector<bits> given;
  std::vector<bits> values;
  std::vector<bits> before;
  /// Where the rows of `given` are gathered and weighted. An update that `index` leaves out may
  /// then have a row in `to`, and none in `from`.
  std::vector<int> to;
  std::vector<int> from;
  std::vector<bits> weights;
  /// If there is one, all values are numbers of its entries.
  std::vector<std::vector<unsigned char>> palette;
};

/// Each has values that give one result in any order, provided that narrow floats are kept in f32.
/// Only `logsumexp` rounds on the way.
std::vector<scatter_load> scatter_loads(const scatter_subject& subject);

inline bool is_sum(const std::string& operation) {
  return operation == "add" || operation == "add_ftz" || operation == "mean";
}

}  // namespace cusmith::testing
