// Gaussians already projected onto the screen, and the list of those that reach each tile.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace splatting {

constexpr int tile_side = 16;

struct gaussian {
  float x, y;
  /// The inverse covariance is [[a, b], [b, c]].
  float a, b, c;
  float opacity;
  float colour[3];
};

struct scene {
  /// The image's size, in tiles.
  int columns, rows;
  const gaussian* gaussians;
  /// Tile t shows the Gaussians `lists[starts[t]]` up to `lists[starts[t + 1]]`, nearest first.
  const int* starts;
  const int* lists;
};

struct scene_arrays {
  std::vector<gaussian> gaussians;
  std::vector<int> starts{0};
  std::vector<int> lists;
};

/// Standard deviations vary around `size` pixels. A Gaussian ends at three of them.
inline scene_arrays random_scene(int columns, int rows, int count, float size) {
  std::mt19937 random;
  std::uniform_real_distribution<float> unit;
  std::vector<std::vector<int>> tiles(columns * rows);
  scene_arrays made;
  for (int id = 0; id < count; ++id) {
    const float x = unit(random) * static_cast<float>(columns * tile_side);
    const float y = unit(random) * static_cast<float>(rows * tile_side);
    const float wide = size * std::exp2(2 * unit(random) - 1);
    const float high = size * std::exp2(2 * unit(random) - 1);
    const float tilt = 1.4F * unit(random) - 0.7F;
    const float scale = 1 / (1 - tilt * tilt);
    made.gaussians.push_back({x,
                              y,
                              scale / (wide * wide),
                              -scale * tilt / (wide * high),
                              scale / (high * high),
                              0.05F + 0.9F * unit(random),
                              {unit(random), unit(random), unit(random)}});
    const auto tile = [](float pixel, int end) {
      return std::clamp(static_cast<int>(pixel) / tile_side, 0, end - 1);
    };
    for (int row = tile(y - 3 * high, rows); row <= tile(y + 3 * high, rows); ++row) {
      for (int column = tile(x - 3 * wide, columns); column <= tile(x + 3 * wide, columns);
           ++column) {
        tiles[row * columns + column].push_back(id);
      }
    }
  }
  for (const std::vector<int>& list : tiles) {
    made.lists.insert(made.lists.end(), list.begin(), list.end());
    made.starts.push_back(static_cast<int>(made.lists.size()));
  }
  return made;
}

}  // namespace splatting
