// Checks the histogram against the CPU's, for a logistic loss.
#include <random>

#include "../example.cuh"
#include "boosting.cuh"

int main() {
  using namespace boosting;
  example::require_gpu();
  constexpr unsigned int features = 48;
  constexpr unsigned int total = 40000;
  constexpr unsigned int cells = features * bins * 2;

  std::mt19937 random;
  std::vector<unsigned char> binned(total * features);
  for (unsigned int i = 0; i < binned.size(); ++i) binned[i] = random_bin(i % features, random());
  std::vector<float2> pairs;
  std::vector<unsigned int> samples;
  example::reference_sums expected(cells);
  for (unsigned int sample = 0; sample < total; ++sample) {
    const float predicted = std::uniform_real_distribution<float>()(random);
    const auto label = static_cast<float>(random() % 2);
    pairs.push_back({predicted - label, predicted * (1 - predicted)});
    if (random() % 2 == 0) continue;
    samples.push_back(sample);
    for (unsigned int feature = 0; feature < features; ++feature) {
      const unsigned int index = (feature * bins + binned[sample * features + feature]) * 2;
      expected.add(index, pairs[sample].x);
      expected.add(index + 1, pairs[sample].y);
    }
  }

  const node data{features, example::to_device(binned), example::to_device(pairs),
                  example::to_device(samples), static_cast<unsigned int>(samples.size())};
  float* const histogram = example::to_device(std::vector<float>(cells));
  constexpr unsigned int bytes = 48 << 10;
  build_histogram<<<dim3(20, features / group_features), 1024, bytes>>>(histogram, data, bytes);
  return example::report("boosting histogram", expected.match(histogram));
}
