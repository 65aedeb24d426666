// Bounding boxes of clusters of points through a block_reducer, beside integer atomics by hand.
#include <cusmith/reducer/box.cuh>

#include "../resident.cuh"
#include "by_sign.cuh"
#include "groups.cuh"

namespace bench {
namespace {

using cusmith::box;

struct cloud {
  /// Calls `visit(cluster, box)` for the block's points, with several loads in flight.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
    constexpr unsigned int held = 2;
    for (unsigned int first = blockIdx.x * large_block * held + threadIdx.x; first < count;
         first += gridDim.x * large_block * held) {
      int own[held];
      float3 at[held];
#pragma unroll
      for (unsigned int j = 0; j < held; ++j) {
        // A point that is taken twice changes no box.
        const unsigned int i = min(first + j * large_block, count - 1);
        own[j] = clusters[i];
        at[j] = points[i];
      }
#pragma unroll
      for (unsigned int j = 0; j < held; ++j)
        visit(own[j], box{{at[j].x, at[j].y, at[j].z}, {at[j].x, at[j].y, at[j].z}});
    }
  }

  const int* clusters;
  const float3* points;
  unsigned int count;
};

template <bool Checks>
__global__ void __launch_bounds__(large_block, 2)
    by_block_reducer(box* out, unsigned int cells, cloud in) {
  extern __shared__ box boxes[];
  const cusmith::block_reducer mine(cusmith::make_reducer<cusmith::op::merge>(out, cells), boxes);
  mine.clear();
  in.for_each([&](int cluster, box one) {
    Checks ? mine.update(cluster, one) : mine.update_unchecked(cluster, one);
  });
  mine.flush();
}

template <bool Reads>
__device__ void extend(box& to, const box& one) {
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    bench::extend<false, Reads>(to.low + k, one.low[k]);
    bench::extend<true, Reads>(to.high + k, one.high[k]);
  }
}

template <bool Reads>
__global__ void __launch_bounds__(large_block, 2) by_hand(box* out, unsigned int cells, cloud in) {
  extern __shared__ box boxes[];
  for (unsigned int i = threadIdx.x; i < cells; i += large_block) boxes[i] = box::identity();
  __syncthreads();
  in.for_each([&](int cluster, box one) { extend<Reads>(boxes[cluster], one); });
  __syncthreads();
  for (unsigned int i = threadIdx.x; i < cells; i += large_block) extend<true>(out[i], boxes[i]);
}

void race_clusters(const std::string& work, const groups& by) {
  const device_array<float3> points(by.count());
  for_each(by.count(), [to = points.data()] __device__(std::size_t i) {
    to[i] = {uniform(3 * i), uniform(3 * i + 1), uniform(3 * i + 2)};
  });
  const cloud in{by.index.data(), points.data(), by.count()};
  const device_array<box> out(by.cells);
  const device_array<box> right(by.cells);
  const auto into = [&](const char* name, auto kernel, box* table) {
    const unsigned int bytes = by.cells * sizeof(box);
    const unsigned int blocks =
        std::min(resident_blocks(kernel, bytes), by.count() / (2 * large_block) + 1);
    return contender{name,
                     [=, &by] { kernel<<<blocks, large_block, bytes>>>(table, by.cells, in); }};
  };
  fill(right, box::identity());
  into("", by_hand<false>, right.data()).launch();
  race(
      work, by.pattern, [&] { fill(out, box::identity()); },
      {into("cusmith", by_block_reducer<true>, out.data()),
       into("cusmith unchecked", by_block_reducer<false>, out.data()),
       into("by hand", by_hand<false>, out.data()),
       into("by hand, reading first", by_hand<true>, out.data()),
       reading({{by.index.data(), by.index.bytes()}, {points.data(), points.bytes()}})},
      [&] { return same_bytes(out.data(), right.data(), out.bytes()); });
}

}  // namespace

void race_boxes() { for_each_grouping("boxes", {16, 256, 4096}, race_clusters); }

}  // namespace bench
