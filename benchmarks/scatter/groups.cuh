// The groups of loads.
#pragma once

#include "load.cuh"

namespace bench {

/// The work starts with its group's name. The two names tell a load from all others.
struct named_load {
  std::string work;
  std::string pattern;
  load given;
  std::shared_ptr<const std::vector<int>> file{};
};

/// Each *.i32 of the folder has, in little-endian int32, the table's rows and then the indices.
std::vector<named_load> real_loads(const std::string& folder);

/// The first loads of a seed are the same however many are drawn.
std::vector<named_load> drawn_loads(unsigned int seed, unsigned int count);

/// Loads that are hard for one method or another, and the rows of machine learning.
std::vector<named_load> hard_loads();

/// Other operations and kinds of values, each beside the plain call on the same indices.
std::vector<named_load> form_loads();

/// Mostly 2^26 updates, over table sizes, orders, widths and types.
std::vector<named_load> large_loads();

}  // namespace bench
