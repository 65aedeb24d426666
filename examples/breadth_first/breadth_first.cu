// A breadth-first search, a level at a time. Each kernel appends the next frontier to a queue.
#include <cusmith/appender.cuh>
#include <queue>
#include <random>

#include "../example.cuh"

using vertex = unsigned int;
constexpr unsigned int unreached = ~0U;

/// The neighbours of `v` are `neighbours[starts[v] .. starts[v + 1])`.
struct graph {
  const unsigned int* starts;
  const vertex* neighbours;
  unsigned int vertices;
};

__global__ void expand(graph edges, const vertex* frontier, unsigned int count, unsigned int level,
                       unsigned int* levels, vertex* next, unsigned int* next_count) {
  // Room for what a block usually finds. One with a hub finds more, which is only slower.
  __shared__ unsigned char storage[cusmith::block_appender<vertex>::storage_bytes(2048)];
  const cusmith::block_appender<vertex> found(next, edges.vertices, next_count, storage,
                                              sizeof storage);
  found.clear();
  const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    for (unsigned int e = edges.starts[frontier[i]]; e < edges.starts[frontier[i] + 1]; ++e) {
      const vertex to = edges.neighbours[e];
      if (cusmith::atomic::fetch_min(levels + to, level) == unreached) found.push(to);
    }
  }
  found.flush();
}

std::vector<unsigned int> search_on_gpu(graph edges, vertex source) {
  std::vector<unsigned int> first_levels(edges.vertices, unreached);
  first_levels[source] = 0;
  unsigned int* const levels = example::to_device(first_levels);
  vertex* frontier = example::to_device(std::vector<vertex>(edges.vertices, source));
  vertex* next = example::to_device(std::vector<vertex>(edges.vertices));
  unsigned int* const next_count = example::to_device(std::vector<unsigned int>(1));
  for (unsigned int level = 1, count = 1; count != 0; ++level) {
    example::require(cudaMemset(next_count, 0, sizeof *next_count));
    expand<<<(count + 255) / 256, 256>>>(edges, frontier, count, level, levels, next, next_count);
    count = example::to_host(next_count, 1)[0];
    std::swap(frontier, next);
  }
  return example::to_host(levels, edges.vertices);
}

std::vector<unsigned int> search_on_cpu(graph edges, vertex source) {
  std::vector<unsigned int> levels(edges.vertices, unreached);
  levels[source] = 0;
  for (std::queue<vertex> waiting({source}); !waiting.empty(); waiting.pop()) {
    const vertex from = waiting.front();
    for (unsigned int e = edges.starts[from]; e < edges.starts[from + 1]; ++e) {
      const vertex to = edges.neighbours[e];
      if (levels[to] != unreached) continue;
      levels[to] = levels[from] + 1;
      waiting.push(to);
    }
  }
  return levels;
}

int main() {
  example::require_gpu();
  constexpr unsigned int vertices = 500000;
  std::mt19937 random;
  std::vector<unsigned int> starts{0};
  std::vector<vertex> neighbours;
  for (vertex v = 0; v < vertices; ++v) {
    const auto degree = v % 20000 == 0 ? 5000 : random() % 6;
    for (unsigned int k = 0; k < degree; ++k) neighbours.push_back(random() % vertices);
    starts.push_back(neighbours.size());
  }
  const graph on_gpu{example::to_device(starts), example::to_device(neighbours), vertices};
  const graph on_cpu{starts.data(), neighbours.data(), vertices};
  return example::report("breadth-first search",
                         search_on_gpu(on_gpu, 0) == search_on_cpu(on_cpu, 0));
}
