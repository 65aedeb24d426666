// The results that a scatter must give for a load.
#pragma once

#include "scatter_loads.hpp"

namespace cusmith::testing {

/// Fills in all that follows from the indices, the values and `before`.
void solve(const test_case& subject, scatter_load& load);

/// The first element of `found` that the contract rules out, or the number of elements.
std::size_t first_wrong(const test_case& subject, const scatter_load& load,
                        const std::vector<bits>& found);

}  // namespace cusmith::testing
