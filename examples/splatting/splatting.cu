// Checks the backward pass against the same walk on the CPU.
#include "../example.cuh"
#include "splatting.cuh"

int main() {
  using namespace splatting;
  example::require_gpu();
  constexpr int columns = 7;
  constexpr int rows = 5;
  constexpr int count = 4000;
  const scene_arrays arrays = random_scene(columns, rows, count, 3);

  const scene on_host{columns, rows, arrays.gaussians.data(), arrays.starts.data(),
                      arrays.lists.data()};
  std::vector<pixel> pixels;
  example::reference_sums expected(count * parameters);
  for (int i = 0; i < columns * rows * tile_pixels; ++i) {
    pixel p = pixels.emplace_back(render(on_host, i));
    for (int place = p.end - 1; place >= arrays.starts[i / tile_pixels]; --place) {
      const int id = arrays.lists[place];
      gradient terms;
      if (!p.unblend(arrays.gaussians[id], terms)) continue;
      for (int k = 0; k < parameters; ++k) expected.add(id * parameters + k, terms[k]);
    }
  }

  const scene on_device{columns, rows, example::to_device(arrays.gaussians),
                        example::to_device(arrays.starts), example::to_device(arrays.lists)};
  float* const gradients = example::to_device(std::vector<float>(count * parameters));
  backward<<<columns * rows, tile_pixels>>>(
      on_device, example::to_device(pixels),
      add_by_reducer{cusmith::make_reducer<cusmith::op::add>(gradients, count * parameters)});

  // A term is itself a difference of rounded numbers, which the two processors round differently.
  return example::report("splatting gradients", expected.match(gradients, 1e-2));
}
