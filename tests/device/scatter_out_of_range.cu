// Runs a scatter with two indices past the table, or misuses a plan. That must stop the kernel with
// one message, which ends the process's use of the GPU; so each way has a run of its own. The
// argument names it.
#undef CUSMITH_NO_CUB

#include <cstdio>
#include <cusmith/scatter/f16.cuh>
#include <string>
#include <vector>

#include "../../examples/example.cuh"
#include "harness/scatter_ways.hpp"

namespace {

constexpr int cells = 100;
constexpr int count = 2000;

const int* bad_indices() {
  std::vector<int> indices(count, cells - 1);
  indices[34] = indices[1234] = 123;
  return example::to_device(indices);
}

template <class Op>
void run(const cusmith::testing::tuning& tuned, cusmith::initial old) {
  const int* const index = bad_indices();
  __half* const halves = example::to_device(std::vector<__half>(count + cells));
  cusmith::scatter_options options;
  options.initial = old;
  using namespace cusmith::detail::scattering;
  call<Op, __half>(arguments_of(cells, count, options), tuned).run(halves + count, index, halves);
}

void run_gathered(const int* to, const int* from, bool by_plan) {
  __half* const out = example::to_device(std::vector<__half>(2 * cells));
  const auto rows = cusmith::gather(static_cast<const __half*>(out + cells), cells, from);
  cusmith::scatter_plan plan;
  if (by_plan) {
    plan.build(cells, to, count);
    cusmith::scatter<cusmith::op::add>(out, plan, rows);
  } else {
    cusmith::scatter<cusmith::op::add>(out, cells, to, rows, count);
  }
}

/// A plan of 100 rows and 100 updates, whose offsets are `usual` but for one.
void build_from_offsets(int usual, int at, int offset) {
  std::vector<int> offsets(cells + 1, usual);
  offsets[at] = offset;
  cusmith::scatter_plan().build_from_offsets(cells, example::to_device(offsets), 100);
}

/// A graph that was captured while no row was split runs after one is.
void replay_stale_graph() {
  __half* const out = example::to_device(std::vector<__half>(count));
  const int* const zeros = example::to_device(std::vector<int>(count + 1));
  std::vector<int> one_row(count + 1, count);
  one_row[0] = 0;
  const auto rows = cusmith::gather(
      static_cast<const __half*>(example::to_device(std::vector<__half>(1))), 1, zeros);
  cusmith::scatter_plan plan;
  plan.build_from_offsets(count, zeros, count);
  cusmith::scatter<cusmith::op::add>(out, plan, rows);
  cudaDeviceSynchronize();
  cusmith::scatter_options options;
  cudaStreamCreate(&options.stream);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(options.stream, cudaStreamCaptureModeGlobal);
  cusmith::scatter<cusmith::op::add>(out, plan, rows, options);
  cudaStreamEndCapture(options.stream, &graph);
  cudaGraphInstantiateWithFlags(&executable, graph, 0);
  plan.build_from_offsets(count, example::to_device(one_row), count);
  cudaGraphLaunch(executable, options.stream);
}

}  // namespace

int main(int argc, char** argv) {
  using cusmith::initial;
  namespace op = cusmith::op;
  if (argc != 2) return 2;
  example::require_gpu();
  const std::string name = argv[1];
  const int* const zeros = example::to_device(std::vector<int>(count));
  if (name == "replaced") run<op::add>({}, initial::replaced);
  for (const auto& way : cusmith::testing::scatter_ways(cusmith::testing::method_set::all)) {
    if (name == way.name) run<op::add>(way.tuned, initial::included);
  }
  for (const auto& way :
       cusmith::testing::scatter_ways(cusmith::testing::method_set::of_exact_sums)) {
    if (name == "exact_" + std::string(way.name)) run<op::exact_sum>(way.tuned, initial::included);
  }
  if (name == "gathered") run_gathered(zeros, bad_indices(), false);
  if (name == "gathered_to") run_gathered(bad_indices(), zeros, false);
  if (name == "plan_gathered") run_gathered(zeros, bad_indices(), true);
  if (name == "plan_index") run_gathered(bad_indices(), zeros, true);
  if (name == "plan_offset") build_from_offsets(7, cells, 123);
  if (name == "falling_offsets") build_from_offsets(7, 50, 6);
  if (name == "stale_graph") replay_stale_graph();
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
