// The loads and the right results for the scatter of a config's own operation.
#pragma once

#include "fold.hpp"
#include "scatter_reference.hpp"

namespace cusmith::testing {

/// Their values are the numbers of the folder's samples.
std::vector<scatter_load> fold_loads(const scatter_call& call, const folder& folds);

class scatter_fold : public scatter_oracle {
 public:
  scatter_fold(const folder& folds, const scatter_load& load, old_value old);

  void check(const bytes& table, const std::vector<long long>& positions) const override;

 private:
  const folder& folds_;
  /// For each element, the samples that make its result.
  std::vector<std::vector<unsigned int>> chains_;
  std::vector<bytes> results_;
};

}  // namespace cusmith::testing
