// The charge deposit of a particle-in-cell code. Each particle shares its charge among the eight
// nodes around it, by its nearness to each.
#pragma once

#include <cusmith/reducer/f32.cuh>

namespace particles {

struct alignas(16) particle {
  /// In [0, side - 1), on a grid of side × side × side nodes.
  float x, y, z;
  float charge;
};

/// A particle's shares, in four pairs. The two nodes of a pair are neighbours in memory.
struct cloud {
  unsigned int side;
  unsigned int corner;
  cusmith::aligned_buffer<float, 2> pairs[4];

  __host__ __device__ cloud(const particle& p, unsigned int side) : side(side) {
    const auto whole = [](float position) { return static_cast<unsigned int>(position); };
    corner = (whole(p.z) * side + whole(p.y)) * side + whole(p.x);
    const float x = p.x - floorf(p.x);
    const float y = p.y - floorf(p.y);
    const float z = p.z - floorf(p.z);
    for (int k = 0; k < 4; ++k) {
      const float share = p.charge * (k % 2 == 0 ? 1 - y : y) * (k / 2 == 0 ? 1 - z : z);
      pairs[k][0] = share * (1 - x);
      pairs[k][1] = share * x;
    }
  }

  /// The first node of pair `k`.
  __host__ __device__ unsigned int node(int k) const {
    return corner + (k / 2 * side + k % 2) * side;
  }
};

/// The same kernel serves sorted particles, whose lanes meet in a node, and shuffled ones.
template <class Reducer>
__global__ void deposit(Reducer density, unsigned int side, const particle* all,
                        unsigned int count) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const cloud mine(all[i], side);
#pragma unroll
  for (int k = 0; k < 4; ++k) density.update(mine.node(k), mine.pairs[k]);
}

}  // namespace particles
