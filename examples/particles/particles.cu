// Checks the deposit against the CPU's, with shuffled particles and with sorted ones.
#include <algorithm>
#include <random>

#include "../example.cuh"
#include "particles.cuh"

int main() {
  using namespace particles;
  example::require_gpu();
  constexpr unsigned int side = 21;
  constexpr unsigned int nodes = side * side * side;
  constexpr unsigned int count = 150001;

  std::mt19937 random;
  const auto position = [&] { return static_cast<float>(random() % ((side - 1) << 16)) / 65536; };
  std::vector<particle> all(count);
  example::reference_sums expected(nodes);
  for (particle& p : all) {
    p = {position(), position(), position(), random() % 2 == 0 ? 1.0F : -1.0F};
    const cloud mine(p, side);
    for (int k = 0; k < 8; ++k) expected.add(mine.corner + mine.offsets[k], mine.shares[k]);
  }

  const auto check = [&](const char* what) {
    float* const density = example::to_device(std::vector<float>(nodes));
    deposit<<<(count + 255) / 256, 256>>>(cusmith::make_reducer<cusmith::op::add>(density, nodes),
                                          side, example::to_device(all), count);
    return example::report(what, expected.match(density));
  };
  const int shuffled = check("shuffled particles");
  std::sort(all.begin(), all.end(), [](const particle& a, const particle& b) {
    return cloud(a, side).corner < cloud(b, side).corner;
  });
  return shuffled | check("sorted particles");
}
