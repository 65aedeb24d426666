// Bellman and Ford's shortest paths, with a minimum of (distance, parent) pairs. The groups are the
// edges' ends, and each starts at a random node.
#include <cusmith/atomic/route.cuh>
#include <cusmith/reducer/route.cuh>

#include "groups.cuh"

namespace bench {
namespace {

using stats::Route;

constexpr int rounds = 8;

enum class way { atomic, reducer, by_hand };

struct edges {
  const int* from;
  const int* to;
  const float* lengths;
  unsigned int count;
};

/// It reads the round before, so every way gives the same routes after each round.
template <way By>
__global__ void relax(Route* routes, const Route* before, unsigned int nodes, edges all) {
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= all.count) return;
  const auto parent = static_cast<unsigned int>(all.from[i]);
  const int end = all.to[i];
  const Route found{parent, before[parent].distance + all.lengths[i]};
  if (isinf(found.distance)) return;
  if constexpr (By == way::atomic) {
    cusmith::atomic::shortest(routes + end, found);
  } else if constexpr (By == way::reducer) {
    cusmith::make_reducer<cusmith::op::shortest>(routes, nodes).update(end, found);
  } else {
    auto* const word = reinterpret_cast<unsigned long long*>(routes + end);
    if (cusmith::as_word(found) < *word) atomicMin(word, cusmith::as_word(found));
  }
}

void race_graph(const std::string& work, const groups& by) {
  const device_array<int> from(by.count());
  const device_array<float> lengths(by.count());
  // Edges lie in the order of their starts, as compressed rows have them.
  for_each(by.count(), [starts = from.data(), to = lengths.data(), nodes = by.cells,
                        count = by.count()] __device__(std::size_t i) {
    starts[i] = static_cast<int>(i * nodes / count);
    to[i] = fabsf(uniform(i));
  });
  const edges all{from.data(), by.index.data(), lengths.data(), by.count()};
  const device_array<Route> routes(by.cells);
  const device_array<Route> before(by.cells);
  const device_array<Route> right(by.cells);
  const auto reset = [&] {
    for_each(by.cells, [to = routes.data()] __device__(std::size_t i) {
      to[i] = i % 1000 == 0 ? Route{0, 0} : Route{};
    });
  };
  const auto by_rounds = [&](const char* name, auto kernel) {
    return contender{name, [&, kernel] {
                       for (int round = 0; round < rounds; ++round) {
                         require(cudaMemcpyAsync(before.data(), routes.data(), routes.bytes(),
                                                 cudaMemcpyDeviceToDevice));
                         kernel<<<by.count() / block_size + 1, block_size>>>(
                             routes.data(), before.data(), by.cells, all);
                       }
                     }};
  };
  reset();
  by_rounds("", relax<way::by_hand>).launch();
  require(cudaMemcpy(right.data(), routes.data(), routes.bytes(), cudaMemcpyDeviceToDevice));
  race(work, by.pattern, reset,
       {by_rounds("cusmith", relax<way::atomic>), by_rounds("cusmith reducer", relax<way::reducer>),
        by_rounds("packed atomicMin", relax<way::by_hand>)},
       [&] { return same_bytes(routes.data(), right.data(), routes.bytes()); });
}

}  // namespace

void race_paths() { for_each_grouping("paths", {131072, 1 << 20, 1 << 22}, race_graph); }

}  // namespace bench
