// What scatter is timed beside. None of it includes cusmith's headers.
#pragma once

#include "load.cuh"
#include "reference.cuh"

namespace bench {

/// Those that apply of "atomicAdd", a plain kernel with the widest atomic add; "bulk reduce"; and
/// "shared histogram".
std::vector<contender> atomic_peers(const load& given, const arrays& memory,
                                    index_statistics statistics);

/// Those that apply of CUB's sort and reduction, and its histogram.
std::vector<contender> cub_peers(const load& given, const arrays& memory);

/// "read", which only reads the input, and "limit", which also rewrites as many rows of the table
/// as get an update.
std::vector<contender> limits(const load& given, const arrays& memory, index_statistics statistics);

}  // namespace bench
