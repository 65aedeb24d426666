// A z-buffer whose cell is our own struct: depth and colour change together, with no lock.
#include <algorithm>
#include <cmath>
#include <random>
#include <raster/atomic/sample.cuh>
#include <tuple>

#include "../example.cuh"

struct Fragment {
  unsigned int pixel;
  geo::Sample sample;
};

__global__ void draw(geo::Sample* image, const Fragment* fragments, unsigned int count) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) raster::atomic::nearest(image + fragments[i].pixel, fragments[i].sample);
}

int main() {
  example::require_gpu();
  constexpr unsigned int pixels = 64 * 64;
  constexpr unsigned int count = 200000;
  const auto ranked = [](geo::Sample s) { return std::tuple(s.depth, s.colour); };

  std::vector<geo::Sample> expected(pixels, {INFINITY, 0});
  geo::Sample* const image = example::to_device(expected);
  std::mt19937 random;
  std::vector<Fragment> fragments(count);
  for (Fragment& fragment : fragments) {
    fragment.pixel = random() % pixels;
    fragment.sample = {static_cast<float>(random() % 100) / 8, static_cast<unsigned int>(random())};
    geo::Sample& nearest = expected[fragment.pixel];
    if (ranked(fragment.sample) < ranked(nearest)) nearest = fragment.sample;
  }

  draw<<<(count + 255) / 256, 256>>>(image, example::to_device(fragments), count);

  const auto same = [&](geo::Sample a, geo::Sample b) { return ranked(a) == ranked(b); };
  const std::vector<geo::Sample> drawn = example::to_host(image, pixels);
  return example::report("z-buffer",
                         std::equal(drawn.begin(), drawn.end(), expected.begin(), same));
}
