// Runs a case's steps on host threads or on the GPU.
#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

#include "cases.hpp"

namespace cusmith::testing {

using bits = __uint128_t;

inline bits to_bits(value v) { return bits{v.high} << 64 | v.low; }
inline value to_value(bits b) { return {std::uint64_t(b), std::uint64_t(b >> 64)}; }

struct hex {
  bits number;
};
std::ostream& operator<<(std::ostream& stream, hex shown);
std::ostream& operator<<(std::ostream& stream, place where);

struct shape {
  dim3 grid;
  dim3 block;
};

/// Full warps in many blocks, partial warps, and 3-D blocks.
inline const std::vector<shape> shapes = {{16, 256}, {7, 33}, {5, dim3(5, 3, 7)}};

struct trial {
  place where = place::host;
  shape launch = shapes[0];
  /// The allocation has no byte more, so that compute-sanitizer sees any access past it.
  std::vector<unsigned char> memory;
  unsigned int cell_size = 1;
  unsigned int first = 0;
  unsigned int count = 0;
  /// At most 48 KiB.
  unsigned int storage_bytes = 0;
  std::vector<step> steps;

  std::size_t cells() const { return memory.size() / cell_size; }
  bits cell(std::size_t index) const;
  void append(bits cell);
};

/// Every place that the host, or this GPU, has.
std::vector<place> places(bool on_device);

/// Leaves the cells' new values in `work.memory`, and gives each step's result.
std::vector<value> run(const test_case& subject, trial& work);

}  // namespace cusmith::testing
