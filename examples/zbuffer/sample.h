#pragma once

#include <math.h>

namespace geo {

struct alignas(8) Sample {
  float depth;
  unsigned int colour;
};

}  // namespace geo
