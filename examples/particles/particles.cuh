// The charge deposit of a particle-in-cell code. Each particle shares its charge among the eight
// nodes around it, by its nearness to each.
#pragma once

#include <cusmith/buffer/u32.cuh>
#include <cusmith/reducer/f32.cuh>

namespace particles {

struct alignas(16) particle {
  /// In [0, side - 1), on a grid of side × side × side nodes.
  float x, y, z;
  float charge;
};

/// A particle's shares of the eight nodes from `corner` on.
struct cloud {
  unsigned int corner;
  cusmith::aligned_buffer<unsigned int, 8> offsets;
  cusmith::aligned_buffer<float, 8> shares;

  __host__ __device__ cloud(const particle& p, unsigned int side) {
    const auto whole = [](float position) { return static_cast<unsigned int>(position); };
    corner = (whole(p.z) * side + whole(p.y)) * side + whole(p.x);
    const float x = p.x - floorf(p.x);
    const float y = p.y - floorf(p.y);
    const float z = p.z - floorf(p.z);
    for (int k = 0; k < 8; ++k) {
      offsets[k] = (k / 4 * side + k / 2 % 2) * side + k % 2;
      const float share = p.charge * (k / 2 % 2 == 0 ? 1 - y : y) * (k / 4 == 0 ? 1 - z : z);
      shares[k] = share * (k % 2 == 0 ? 1 - x : x);
    }
  }
};

/// The same kernel serves sorted particles, whose lanes meet in a node, and shuffled ones.
template <class Reducer>
__global__ void deposit(Reducer density, unsigned int side, const particle* all,
                        unsigned int count) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const cloud mine(all[i], side);
  density.update(mine.corner, mine.offsets, mine.shares);
}

}  // namespace particles
