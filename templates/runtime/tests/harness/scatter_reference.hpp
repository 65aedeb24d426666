// The results that a scatter must give for a load.
#pragma once

#include "scatter_loads.hpp"

namespace cusmith::testing {

class scatter_oracle {
 public:
  virtual ~scatter_oracle() = default;

  /// Fails the test unless these are right. `positions` is empty unless the call finds some.
  virtual void check(const std::vector<unsigned char>& table,
                     const std::vector<long long>& positions) const = 0;
};

/// For a built-in operation.
class scatter_reference : public scatter_oracle {
 public:
  scatter_reference(const scatter_subject& subject, const scatter_load& load, old_value old);

  void check(const std::vector<unsigned char>& table,
             const std::vector<long long>& positions) const override;

 private:
  /// What an element should have become, for a message.
  std::string describe(std::size_t at) const;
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
