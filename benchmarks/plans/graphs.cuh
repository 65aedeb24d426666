// The graphs that plans are timed on: files of real ones, and drawn ones.
#pragma once

#include "../bench.cuh"

namespace bench {

/// Update `i` takes row `from[i]` of `sources` to row `to[i]` of `rows`. The other arrays are its
/// compressed rows: the updates by a stable sort of `to`.
struct graph {
  graph(std::string its_name, std::size_t all_rows, std::size_t all_sources,
        device_array<int> its_to, device_array<int> its_from);

  std::size_t count() const { return to.size(); }

  std::string name;
  std::size_t rows;
  std::size_t sources;
  device_array<int> to;
  device_array<int> from;
  device_array<int> offsets;
  device_array<int> order;
  device_array<int> sorted_from;
};

using graph_visitor = std::function<void(const graph&)>;

/// Each pair of files NAME.i32 and NAME_sorted.i32 in `folder`, alone and batched; then drawn ones.
void for_each_graph(const std::string& folder, unsigned int seed, const graph_visitor& visit);

/// Where the entries of elements' matrices go: each fem_*.i32 in `folder`, alone and batched, and a
/// drawn mesh. Each comes in the mesh's order, and shuffled.
void for_each_assembly(const std::string& folder, unsigned int seed, const graph_visitor& visit);

/// Sorted updates, in rows with several mixtures of lengths.
void for_each_segmentation(unsigned int seed, const graph_visitor& visit);

/// The outputs of a mixture of experts, expert by expert, and the token that each goes to.
graph experts(std::size_t tokens, std::size_t for_each_token, unsigned int seed);

/// CUB's stable sort of the updates by row, with its memory allocated.
contender cub_sort(const graph& given);

}  // namespace bench
