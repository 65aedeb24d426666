// A lidar's highest point in each cell of a raster: a whole kernel with several maxima a thread.
#include "loads.cuh"
#include "variants.cuh"

namespace bench {
namespace {

constexpr unsigned int points = 1 << 24;
constexpr unsigned int each = 8;

/// Looks at the points from above, after a tilt, through a raster of `side` x `side` cells.
template <class Method, class T>
__global__ void rasterize(T* heights, unsigned int side, const float4* cloud, float tilt) {
  float4 mine[each];
#pragma unroll
  for (unsigned int k = 0; k < each; ++k)
    mine[k] = cloud[(blockIdx.x * each + k) * block_size + threadIdx.x];
#pragma unroll
  for (const float4 point : mine) {
    const auto cell = [&](float at) {
      return min(static_cast<unsigned int>(at * static_cast<float>(side)), side - 1);
    };
    Method::update(heights, side * side, cell(point.y) * side + cell(point.x),
                   T{point.z + tilt * point.x});
  }
}

template <class T, class Op>
void race_rasters(const std::string& work) {
  if (!selected(work)) return;
  const device_array<float4> cloud(points);
  for (const bool scanned : {true, false}) {
    // A scanner goes line by line.
    for_each(points, [=, to = cloud.data()] __device__(std::size_t i) {
      const std::size_t at = scanned ? i : hashed(i) % points;
      const std::size_t line = at / 4096;
      to[i] = {static_cast<float>(at % 4096) / 4096, static_cast<float>(line) / 4096,
               uniform(i) * 30 + 20, 0};
    });
    for (const unsigned int side : {64, 512, 2048}) {
      const device_array<T> heights(side * side);
      const device_array<T> expected(heights.size());
      const auto reset = [&](const device_array<T>& raster) {
        for_each(raster.size(),
                 [to = raster.data()] __device__(std::size_t i) { to[i] = -INFINITY; });
      };
      const auto by = [&](const char* name, auto method, T* out) {
        return contender{name, [=, from = cloud.data()] {
                           rasterize<decltype(method)>
                               <<<points / each / block_size, block_size>>>(out, side, from, 0.5F);
                         }};
      };
      reset(expected);
      by("", by_cas_loop<Op>{}, expected.data()).launch();
      race(
          work, std::to_string(side) + "² " + (scanned ? "scanned" : "shuffled"),
          [&] { reset(heights); },
          {by("cusmith", by_atomic<Op>{}, heights.data()),
           by("integer order", by_integer_order<Op>{}, heights.data()),
           by("CAS loop", by_cas_loop<Op>{}, heights.data()), reading({whole(cloud)})},
          [&] { return same_bytes(heights.data(), expected.data(), heights.bytes()); });
    }
  }
}

const bool added = add_suite([] {
  race_rasters<float, maximum>("kernel heights by f32 max");
  race_rasters<float, number_maximum>("kernel heights by f32 fmax");
  race_rasters<double, maximum>("kernel heights by f64 max");
});

}  // namespace
}  // namespace bench
