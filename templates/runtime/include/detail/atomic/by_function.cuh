// The algorithms that run an operation's function in the retry loop.
#pragma once

#include "../arithmetic/apply.cuh"
#include "retry.cuh"

namespace cusmith::detail {

/// Stores `Function(old, operand)`. `Branches` is as for `retry_bits`.
template <auto Function, bool Branches = false, class Bits, class Access>
CUSMITH_FUNCTION Bits retry(Bits* cell, same<Bits> operand, Access) {
  return retry_bits<false, Access, Branches>(
      cell, [=](Bits old) { return apply<Function>(old, operand); });
}

/// The same, for a function such as max that mostly leaves the cell alone: then it only reads.
template <auto Function, bool Branches = false, class Bits, class Access>
CUSMITH_FUNCTION Bits retry_if_changed(Bits* cell, same<Bits> operand, Access) {
  return retry_bits<true, Access, Branches>(
      cell, [=](Bits old) { return apply<Function>(old, operand); });
}

}  // namespace cusmith::detail
