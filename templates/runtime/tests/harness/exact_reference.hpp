// Exact sums by schoolbook arithmetic, and terms that are hard to sum.
#pragma once

#include "inputs.hpp"

namespace cusmith::testing {

/// The correctly rounded sum. With `unit`, each term is first rounded to a multiple of 2^unit, and
/// one of 2^56 units or more is an infinity.
bits exactly_rounded_sum(const format& type, const std::vector<bits>& terms, int unit = -2000);

enum class terms_kind {
  ordinary,
  small_integers,
  /// As large and as many digits as can be, all of one sign.
  heaped,
  whole_range,
  subnormal,
  /// Terms of any size, and their negations.
  cancelling,
  /// The same around a tie, which a far smaller term may break.
  tie,
  overflow_that_cancels,
  edges,
};
inline constexpr unsigned int terms_kinds = 9;

/// In a random order.
std::vector<bits> some_terms(const format& type, terms_kind kind, std::size_t count,
                             random_bits& random);

}  // namespace cusmith::testing
