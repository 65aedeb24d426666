// Runs the scatter that the argument names, with one index just past the table. That must stop the
// kernel with a message, which ends the process's use of the GPU; so each has a run of its own.
#include <cstdio>
#include <cusmith/scatter/f16.cuh>
#include <map>
#include <string>
#include <vector>

#include "../../examples/example.cuh"

int main(int argc, char** argv) {
  using namespace cusmith::detail::scattering;
  const std::map<std::string, tuning> ways = {
      {"cached", {method::cached, staging::dense}},
      {"copies", {method::copies, staging::dense}},
      {"partitioned", {method::partitioned, staging::dense}},
      {"rows", {method::rows, staging::dense}},
      {"ordered_rows", {method::ordered_rows, staging::dense}},
      {"sparse", {method::cached, staging::sparse}},
      {"one_block", {method::automatic, staging::one_block}},
      {"exact", {method::copies, staging::dense}},
      {"exact_rows", {method::copies, staging::dense}},
      {"exact_sorted", {method::partitioned, staging::dense}},
      {"exact_by_rows", {method::ordered_rows, staging::dense}},
      {"exact_sparse", {method::copies, staging::sparse}},
  };
  if (argc != 2) return 2;
  example::require_gpu();

  constexpr int cells = 100;
  constexpr int count = 2000;
  std::vector<int> indices(count, cells - 1);
  indices[1234] = cells;
  const std::string way = argv[1];
  const std::size_t width = way == "exact_rows" ? 2 : 1;
  int* const index = example::to_device(indices);
  __half* const halves = example::to_device(std::vector<__half>((count + cells) * width));
  const arguments given{cells, count, width, false, nullptr, 0, nullptr};
  __half* const out = halves + count * width;
  if (way.rfind("exact", 0) == 0) {
    call<cusmith::op::exact_sum, __half>(given, ways.at(way)).run(out, index, halves);
  } else {
    call<cusmith::op::add, __half>(given, ways.at(way)).run(out, index, halves);
  }
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
