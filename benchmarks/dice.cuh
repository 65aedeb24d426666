// Draws sizes and choices from a seed.
#pragma once

#include <cmath>
#include <random>

namespace bench {

/// The standard fixes an engine's numbers but not a distribution's, so these are written out.
class dice {
 public:
  explicit dice(unsigned int seed) : engine_(seed) {}

  /// An entry that is listed twice comes twice as often.
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

  bool one_in(unsigned int times) { return engine_() % times == 0; }

  /// Uniform in its logarithm.
  std::size_t between(double low, double high) {
    const double share = static_cast<double>(engine_()) * 0x1p-32;
    return static_cast<std::size_t>(std::llround(low * std::pow(high / low, share)));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace bench
