// Indices and terms made on the device, and the sums that they must come to.
#pragma once

#include <algorithm>
#include <cmath>

#include "bench.cuh"

namespace bench {

enum class shape { uniform, zipf, sorted, hot, dense };

inline std::string name_of(shape indices) {
  constexpr const char* names[] = {"uniform", "zipf", "sorted", "hot", "dense"};
  return names[static_cast<int>(indices)];
}

/// Sorted indices come in ragged runs, of at least `least_run` updates on average.
inline void fill_indices(const device_array<unsigned int>& indices, shape kind, unsigned int cells,
                         std::size_t least_run = 16) {
  const std::size_t run = std::max<std::size_t>(least_run, indices.size() / cells);
  for_each(indices.size(), [=, to = indices.data()] __device__(std::size_t i) {
    const unsigned int drawn = hashed(std::size_t{1} << 40 | i);
    std::size_t index = drawn;
    if (kind == shape::zipf) {
      // Rank r is drawn about 1/r as often as the first, and a prime spreads the ranks out.
      const float rank = powf(static_cast<float>(cells), 0x1p-32F * static_cast<float>(drawn));
      index = static_cast<std::size_t>(rank) * 2654435761U;
    }
    // Each stretch of `run` updates moves on to the next cell at a place of its own.
    if (kind == shape::sorted) {
      index = i / run + (i % run >= hashed(i / run) % run ? 1 : 0);
      index = index < cells ? index : cells - 1;
    }
    if (kind == shape::hot && hashed(std::size_t{2} << 40 | i) % 2 == 0) index = cells / 3;
    if (kind == shape::dense) index = i;
    to[i] = index % cells;
  });
}

/// Uniform in (-1, 1), but for a share of zeros.
inline void fill_terms(const device_array<float>& terms, unsigned int zero_percent = 0) {
  for_each(terms.size(), [=, to = terms.data()] __device__(std::size_t i) {
    to[i] = hashed(~i) % 100 < zero_percent ? 0 : uniform(i);
  });
}

struct built_in_adder {
  float* cells;

  __device__ void operator()(unsigned int index, float term) const {
    atomicAdd(cells + index, term);
  }
};

/// Sums in doubles, against which a contender's sums in floats are checked.
class expected_sums {
 public:
  struct adder {
    /// The sum of each cell's terms, and that of their magnitudes.
    double2* cells;

    __device__ void operator()(std::size_t index, double term) const {
      atomicAdd(&cells[index].x, term);
      atomicAdd(&cells[index].y, fabs(term));
    }
  };

  explicit expected_sums(std::size_t count) : cells_(count) {}

  adder add() const { return {cells_.data()}; }

  /// Adds rows of `width` terms.
  void add(const unsigned int* indices, const float* terms, std::size_t count,
           unsigned int width = 1) const {
    for_each(count * width, [=, add_term = add()] __device__(std::size_t i) {
      add_term(std::size_t{indices[i / width]} * width + i % width, terms[i]);
    });
  }

  /// The tolerance is a share of the magnitudes. The default suits terms of random sign, and shows
  /// one lost term among a hundred thousand.
  bool match(const float* sums, double tolerance = 0x1p-20) const {
    wrong_.clear();
    for_each(cells_.size(),
             [=, cells = cells_.data(), wrong = wrong_.data()] __device__(std::size_t i) {
               if (!(fabs(sums[i] - cells[i].x) <= tolerance * cells[i].y)) *wrong = 1;
             });
    return wrong_.to_host()[0] == 0;
  }

 private:
  device_array<double2> cells_;
  device_array<int> wrong_{1};
};

template <class T>
input whole(const device_array<T>& array) {
  return {array.data(), array.bytes()};
}

}  // namespace bench
