// Makes a load's arrays on the device.
#pragma once

#include "load.cuh"

namespace bench {

/// The arrays last until the next call. `file` has the indices of `order::file`.
arrays make_arrays(const load& given, const std::vector<int>* file);

/// Gives the table its value before the call.
void reset_table(const load& given, const arrays& memory);

/// That value, in every element.
__host__ __device__ inline double initial_value(const load& given) {
  if (given.sums()) return 0;
  return given.call.op == operation::mul ? 1 : -1;
}

/// A factor is ±5^power, modulo 256 for a byte, and a float's power is 0. So a product has one
/// result in any order, which follows from the sums of its factors' powers and signs.
struct factor {
  unsigned int power;
  unsigned int negative;

  __device__ static factor of_term(const load& given, std::size_t i) {
    return {is_integer(given.scalar()) ? hashed(i) % 64 : 0, hashed(~i) % 2};
  }

  __device__ double value() const {
    unsigned int product = 1;
    for (unsigned int k = 0; k < power % 64; ++k) product = product * 5 % 256;
    return (negative % 2 == 0 ? 1.0 : -1.0) * product;
  }
};

}  // namespace bench
