#pragma once

#include <math.h>

namespace stats {

/// Of 16 bytes for float, and 24 for double.
template <class Real>
struct alignas(sizeof(Real) == 4 ? 16 : 8) Moments {
  long long count;
  Real mean;
  Real squares;
};

/// Chan's merge of two running means and variances.
template <class Real>
__host__ __device__ Moments<Real> merge(Moments<Real> a, Moments<Real> b) {
  const long long count = a.count + b.count;
  if (count == 0) return a;
  const Real gap = b.mean - a.mean;
  const Real share = static_cast<Real>(b.count) / static_cast<Real>(count);
  return {count, a.mean + gap * share,
          a.squares + b.squares + gap * gap * static_cast<Real>(a.count) * share};
}

/// As one word, routes that aren't negative are ordered by distance and then by parent.
struct alignas(8) Route {
  unsigned int parent = ~0U;
  float distance = INFINITY;
};

}  // namespace stats
