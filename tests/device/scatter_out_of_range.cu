// Runs a scatter with two indices past the table. That must stop the kernel with one message, which
// ends the process's use of the GPU; so each way has a run of its own. The argument names it.
#include <cstdio>
#include <cusmith/scatter/f16.cuh>
#include <string>
#include <vector>

#include "../../examples/example.cuh"
#include "harness/scatter_ways.hpp"

namespace {

template <class Op>
void run(const cusmith::testing::tuning& tuned, cusmith::initial old) {
  constexpr int cells = 100;
  constexpr int count = 2000;
  std::vector<int> indices(count, cells - 1);
  indices[34] = indices[1234] = 123;
  int* const index = example::to_device(indices);
  __half* const halves = example::to_device(std::vector<__half>(count + cells));
  cusmith::scatter_options options;
  options.initial = old;
  using namespace cusmith::detail::scattering;
  call<Op, __half>(arguments_of(cells, count, options), tuned).run(halves + count, index, halves);
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

}  // namespace

int main(int argc, char** argv) {
  using cusmith::initial;
  namespace op = cusmith::op;
  if (argc != 2) return 2;
  example::require_gpu();
  const std::string name = argv[1];
  if (name == "replaced") run<op::add>({}, initial::replaced);
  for (const auto& way : cusmith::testing::scatter_ways(false)) {
    if (name == way.name) run<op::add>(way.tuned, initial::included);
  }
  for (const auto& way : cusmith::testing::scatter_ways(true)) {
    if (name == "exact_" + std::string(way.name)) run<op::exact_sum>(way.tuned, initial::included);
  }
}
