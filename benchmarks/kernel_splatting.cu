// The splatting example, beside the same kernel with gsplat's way of adding.
#include "../examples/splatting/splatting.cuh"
#include "loads.cuh"
#include "warp_sums.cuh"

namespace bench {
namespace {

using namespace splatting;

struct add_by_shuffles {
  float* gradients;

  __device__ void operator()(bool seen, int id, const gradient& terms) const {
    if (!__any_sync(all_lanes, seen)) return;
    add_warp_sums<parameters>(gradients + id * parameters, terms.data(), seen);
  }
};

struct add_by_seeing_lanes : add_by_reducer {
  __device__ void operator()(bool seen, int id, const gradient& terms) const {
    if (seen) gradients.update(id * parameters, terms);
  }
};

template <class Add>
struct add_by_each_lane {
  Add add;

  __device__ void operator()(bool seen, int id, const gradient& terms) const {
    if (!seen) return;
#pragma unroll
    for (int k = 0; k < parameters; ++k) add(id * parameters + k, terms[k]);
  }
};

void race_splatting(const char* pattern, int columns, int rows, int count, float size) {
  if (!selected("kernel splatting")) return;
  const scene_arrays arrays = random_scene(columns, rows, count, size);
  const device_array<gaussian> gaussians(arrays.gaussians);
  const device_array<int> starts(arrays.starts);
  const device_array<int> lists(arrays.lists);
  const scene view{columns, rows, gaussians.data(), starts.data(), lists.data()};
  const device_array<pixel> pixels(columns * rows * tile_pixels);
  for_each(pixels.size(), [view, to = pixels.data()] __device__(std::size_t i) {
    to[i] = render(view, static_cast<int>(i));
  });

  const device_array<float> out(count * parameters);
  const auto by = [&](const char* name, auto add) {
    return contender{
        name, [&, add] { backward<<<columns * rows, tile_pixels>>>(view, pixels.data(), add); }};
  };
  const add_by_reducer ours{cusmith::make_reducer<cusmith::op::add>(out.data(), out.size())};
  const expected_sums expected(out.size());
  by("", add_by_each_lane<expected_sums::adder>{expected.add()}).launch();
  race(
      "kernel splatting", pattern, [&] { out.clear(); },
      {by("cusmith", ours), by("cusmith from partial warps", add_by_seeing_lanes{ours}),
       by("shuffle sums", add_by_shuffles{out.data()}),
       by("atomicAdd", add_by_each_lane<built_in_adder>{{out.data()}})},
      [&] { return expected.match(out.data(), 1e-4); });
}

const bool added = add_suite([] {
  race_splatting("800 × 800, 20,000 of size 8", 50, 50, 20000, 8);
  race_splatting("1280 × 720, 100,000 of size 4", 80, 45, 100000, 4);
  race_splatting("1920 × 1088, 1,000,000 of size 1.5", 120, 68, 1000000, 1.5F);
});

}  // namespace
}  // namespace bench
