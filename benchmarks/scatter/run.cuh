// Checks and times the contenders on one load.
#pragma once

#include "groups.cuh"
#include "variants.cuh"

namespace bench {

struct field {
  /// The ways in which scatter runs.
  std::vector<method> methods = {method::automatic};
  bool with_peers = true;
};

/// The columns of the CSV that follow the times.
extern const char* const load_columns;

/// Prints a line for each contender, and says whether all were right. Throws if CUDA fails.
bool run_load(const named_load& each, const compiled_variant& ours, const field& entrants);

}  // namespace bench
