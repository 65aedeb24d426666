#pragma once

#include <math.h>

namespace stats {

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;
};

__host__ __device__ inline Moments of(double x) { return {1, x, 0}; }

__host__ __device__ inline Moments merge(Moments a, Moments b) {
  const double count = a.count + b.count;
  if (count == 0) return a;
  const double gap = b.mean - a.mean;
  const double share = b.count / count;
  return {count, a.mean + gap * share, a.squares + b.squares + gap * gap * a.count * share};
}

inline bool close(Moments a, Moments b) {
  return a.count == b.count && fabs(a.mean - b.mean) < 1e-9 &&
         fabs(a.squares - b.squares) <= 1e-9 * (1 + a.squares);
}

struct alignas(8) Route {
  float distance = INFINITY;
  int parent = -1;
};

__host__ __device__ inline Route shortest(Route a, Route b) {
  return b.distance < a.distance || (b.distance == a.distance && b.parent < a.parent) ? b : a;
}

struct alignas(8) Tally {
  unsigned int hits;
  float weight;
};

struct alignas(8) Flagged {
  unsigned int sum;
  bool seen;
};

struct alignas(16) Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

__host__ __device__ inline Range hull(Range a, Range b) {
  return {fmin(a.low, b.low), fmax(a.high, b.high)};
}

enum class Level : unsigned char { fine, failed };

template <class T, int N>
struct Sums {
  __host__ __device__ Sums operator+(Sums other) const {
    for (int k = 0; k < N; ++k) other.each[k] += each[k];
    return other;
  }

  T each[N];
};

}  // namespace stats
