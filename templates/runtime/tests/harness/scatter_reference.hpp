// The results that a scatter must give for a load.
#pragma once

#include "scatter_loads.hpp"

namespace cusmith::testing {

class scatter_reference {
 public:
  scatter_reference(const scatter_subject& subject, const scatter_load& load, old_value old);

  /// Whether the contract lets element `at` end as `found`.
  bool allows(std::size_t at, bits found) const {
    return found == results_[at] || allows_other(at, found);
  }

  /// What that element should have become, for a message.
  std::string describe(std::size_t at) const;

  /// Empty unless the call finds positions.
  const std::vector<long long>& positions() const { return positions_; }

 private:
  /// An included old value is the first.
  std::vector<bits> terms_of(std::size_t at) const;
  bits result_of(const std::vector<bits>& terms) const;
  bool allows_other(std::size_t at, bits found) const;
  bool allows_part(const std::vector<bits>& terms, int part, bits wanted, bits found) const;

  const test_case& subject_;
  const scatter_load& load_;
  format type_;
  std::string operation_;
  old_value old_;
  /// Null for the operations that no reducer has.
  effect apply_;
  std::function<bits(bits)> canonical_;
  std::vector<std::vector<std::size_t>> places_;
  std::vector<bits> results_;
  std::vector<long long> positions_;
};

}  // namespace cusmith::testing
