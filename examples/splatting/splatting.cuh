// The backward pass of Gaussian splatting. A block takes a tile of the image, and a thread a pixel.
// Neighbouring pixels see the same Gaussian, so most lanes of a warp add to the same nine
// gradients.
#pragma once

#include <cusmith/reducer/f32.cuh>

#include "scene.cuh"

namespace splatting {

constexpr int tile_pixels = tile_side * tile_side;
/// One gradient for each member of a Gaussian, in their order.
constexpr int parameters = sizeof(gaussian) / sizeof(float);
using gradient = cusmith::aligned_buffer<float, parameters>;

/// What the forward pass leaves for a pixel, and the state of the walk back through its list.
struct pixel {
  float x, y;
  /// The light that passes all Gaussians up to `end`, the place in the list where blending stopped.
  float light;
  int end;
  /// The loss's gradient by this pixel's colour.
  float error[3];
  /// The colour from the Gaussians that the walk has passed, weighted by `error`.
  float behind;

  /// How much of a Gaussian reaches the pixel. Explicit fused operations put its edge in the same
  /// place on the CPU and the GPU.
  __host__ __device__ float falloff(const gaussian& g) const {
    const float dx = g.x - x;
    const float dy = g.y - y;
    const float distance = fmaf(g.a * dx, dx, fmaf(g.c * dy, dy, 2 * g.b * dx * dy));
    return distance < 9 ? expf(-distance / 2) : 0;
  }

  /// Takes the farthest Gaussian back out of the pixel. Returns false if it had no part in it.
  __host__ __device__ bool unblend(const gaussian& g, gradient& out) {
    const float reach = falloff(g);
    if (reach == 0) return false;
    const float alpha = g.opacity * reach;
    const float gain = 1 / (1 - alpha);
    light *= gain;
    const float own = g.colour[0] * error[0] + g.colour[1] * error[1] + g.colour[2] * error[2];
    const float by_alpha = own * light - behind * gain;
    behind += own * alpha * light;

    const float by_exponent = -alpha * by_alpha;
    const float dx = g.x - x;
    const float dy = g.y - y;
    out[0] = by_exponent * (g.a * dx + g.b * dy);
    out[1] = by_exponent * (g.b * dx + g.c * dy);
    out[2] = by_exponent * dx * dx / 2;
    out[3] = by_exponent * dx * dy;
    out[4] = by_exponent * dy * dy / 2;
    out[5] = by_alpha * reach;
    for (int k = 0; k < 3; ++k) out[6 + k] = alpha * light * error[k];
    return true;
  }
};

/// The forward pass, for pixel `i` in the order of tiles. The loss is half the squared distance
/// from a grey image.
__host__ __device__ inline pixel render(const scene& view, int i) {
  const int tile = i / tile_pixels;
  const int column = tile % view.columns * tile_side + i % tile_side;
  const int row = tile / view.columns * tile_side + i % tile_pixels / tile_side;
  pixel p{static_cast<float>(column) + 0.5F,
          static_cast<float>(row) + 0.5F,
          1,
          view.starts[tile],
          {-0.5F, -0.5F, -0.5F},
          0};
  for (; p.end < view.starts[tile + 1] && p.light > 1e-4F; ++p.end) {
    const gaussian& g = view.gaussians[view.lists[p.end]];
    const float alpha = g.opacity * p.falloff(g);
    for (int k = 0; k < 3; ++k) p.error[k] += g.colour[k] * alpha * p.light;
    p.light *= 1 - alpha;
  }
  return p;
}

/// The only part that cusmith touches. The benchmark swaps it for hand-written shuffles.
struct add_by_reducer {
  cusmith::reducer<cusmith::op::add, float> gradients;

  __device__ void operator()(bool seen, int id, const gradient& terms) const {
    // `if (seen)` is right too. The other lanes' terms are zeros, and a whole warp sums faster.
    if (__any_sync(0xFFFFFFFF, seen) != 0) gradients.update(id * parameters, terms);
  }
};

template <class Add>
__global__ void __launch_bounds__(tile_pixels) backward(scene view, const pixel* pixels, Add add) {
  __shared__ gaussian batch[tile_pixels];
  __shared__ int ids[tile_pixels];
  const int thread = static_cast<int>(threadIdx.x);
  pixel mine = pixels[blockIdx.x * tile_pixels + thread];
  const int first = view.starts[blockIdx.x];
  for (int end = view.starts[blockIdx.x + 1]; end > first; end -= tile_pixels) {
    const int start = max(first, end - tile_pixels);
    if (__syncthreads_and(mine.end <= start) != 0) continue;
    if (start + thread < end) {
      ids[thread] = view.lists[start + thread];
      batch[thread] = view.gaussians[ids[thread]];
    }
    __syncthreads();
    for (int k = end - start - 1; k >= 0; --k) {
      gradient terms{};
      const bool seen = start + k < mine.end && mine.unblend(batch[k], terms);
      add(seen, ids[k], terms);
    }
  }
}

}  // namespace splatting
