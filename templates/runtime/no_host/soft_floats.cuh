// The config has `host: false`, so the host has no float arithmetic.
#pragma once

#include "memory.cuh"

namespace cusmith::detail {

#if !CUSMITH_SM
template <class Bits, int Mantissa>
struct soft_float {
  CUSMITH_FUNCTION static Bits add(Bits, Bits) { return no_host<Bits>(); }
  CUSMITH_FUNCTION static Bits mul(Bits, Bits) { return no_host<Bits>(); }
};
#endif

}  // namespace cusmith::detail
