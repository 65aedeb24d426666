#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <cmath>
#include <cub/device/device_radix_sort.cuh>
#include <numeric>

#include "../dice.cuh"
#include "../index_files.cuh"
#include "graphs.cuh"

namespace bench {

std::function<void()> sorter(const graph& given, int* sorted_rows, int* order) {
  const std::size_t count = given.count();
  const auto numbers = std::make_shared<device_array<int>>(count);
  for_each(count,
           [all = numbers->data()] __device__(std::size_t i) { all[i] = static_cast<int>(i); });
  int bits = 1;
  while (given.rows > std::size_t{1} << bits) ++bits;
  const auto sort = [=, rows = reinterpret_cast<const unsigned int*>(given.to.data())](
                        void* scratch, std::size_t bytes) {
    require(cub::DeviceRadixSort::SortPairs(
        scratch, bytes, rows, reinterpret_cast<unsigned int*>(sorted_rows), numbers->data(), order,
        static_cast<int>(count), 0, bits));
    return bytes;
  };
  const auto scratch = std::make_shared<device_array<char>>(sort(nullptr, 0));
  return [=] { sort(scratch->data(), scratch->size()); };
}

contender cub_sort(const graph& given) {
  const auto sorted = std::make_shared<device_array<int>>(2 * given.count());
  return {"CUB sort", [sorted, sort = sorter(given, sorted->data(),
                                             sorted->data() + given.count())] { sort(); }};
}

void compress(const graph& made) {
  const device_array<int> sorted_rows(made.count());
  sorter(made, sorted_rows.data(), made.order.data())();
  const thrust::counting_iterator<int> row(0);
  thrust::lower_bound(thrust::device, sorted_rows.data(), sorted_rows.data() + made.count(), row,
                      row + static_cast<int>(made.rows + 1), made.offsets.data());
  for_each(made.count(),
           [sorted = made.sorted_from.data(), from = made.from.data(),
            order = made.order.data()] __device__(std::size_t i) { sorted[i] = from[order[i]]; });
}

graph::graph(std::string its_name, std::size_t all_rows, std::size_t all_sources,
             device_array<int> its_to, device_array<int> its_from)
    : name(std::move(its_name) + " (" + std::to_string(its_to.size()) + " into " +
           std::to_string(all_rows) + ")"),
      rows(all_rows),
      sources(all_sources),
      to(std::move(its_to)),
      from(std::move(its_from)),
      offsets(rows + 1),
      order(count()),
      sorted_from(count()) {
  compress(*this);
}

struct edge {
  std::size_t to;
  std::size_t from;
};

template <class EdgeOf>
graph of_edges(const std::string& name, std::size_t rows, std::size_t sources, std::size_t count,
               EdgeOf edge_of) {
  device_array<int> to(count);
  device_array<int> from(count);
  for_each(count, [=, to = to.data(), from = from.data()] __device__(std::size_t i) {
    const edge made = edge_of(i);
    to[i] = static_cast<int>(made.to);
    from[i] = static_cast<int>(made.from);
  });
  return {name, rows, sources, std::move(to), std::move(from)};
}

/// Copies side by side, as graph libraries batch, with about `count` updates in all.
graph batched(const graph& one, const std::string& name, std::size_t count) {
  const std::size_t each = one.count();
  const std::size_t copies = count / each + 1;
  return of_edges(
      name + ", batched", copies * one.rows, copies * one.sources, copies * each,
      [each, rows = one.rows, sources = one.sources, to = one.to.data(),
       from = one.from.data()] __device__(std::size_t i) {
        return edge{i / each * rows + to[i % each], i / each * sources + from[i % each]};
      });
}

graph shuffled(const graph& one, const std::string& name) {
  // A prime above any count, so its multiples visit every update once.
  constexpr std::size_t step = 2654435761;
  return of_edges(name + ", shuffled", one.rows, one.sources, one.count(),
                  [count = one.count(), to = one.to.data()] __device__(std::size_t i) {
                    return edge{static_cast<std::size_t>(to[i * step % count]), 0};
                  });
}

/// The rank is a uniform number to a power, so a few nodes have most edges. They lie far apart.
__device__ std::size_t skewed(std::size_t draw, std::size_t nodes, double power) {
  return static_cast<std::size_t>(static_cast<double>(nodes) * pow(hashed(draw) * 0x1p-32, power)) *
         1000003 % nodes;
}

graph power_law(const std::string& name, std::size_t nodes, std::size_t degree, double power,
                std::size_t salt) {
  return of_edges(name, nodes, nodes, nodes * degree, [=] __device__(std::size_t i) {
    return edge{skewed(salt + 2 * i, nodes, power), skewed(salt + 2 * i + 1, nodes, 2)};
  });
}

/// The point beside `point` in a periodic cube, by one of 27 steps.
__device__ std::size_t neighbour(std::size_t point, std::size_t step, std::size_t side) {
  std::size_t found = 0;
  for (std::size_t unit = 1; unit < side * side * side; unit *= side, step /= 3)
    found += (point / unit + side + step % 3 - 1) % side * unit;
  return found;
}

void for_each_graph(const std::string& folder, unsigned int seed, const graph_visitor& visit) {
  for (const std::filesystem::path& path : index_files(folder)) {
    const std::string name = path.stem().string();
    const std::filesystem::path other = path.parent_path() / (name + "_sorted.i32");
    if (!std::filesystem::exists(other)) continue;
    const index_file to = read_index_file(path);
    const index_file from = read_index_file(other);
    require(to.indices->size() == from.indices->size(),
            other.string() + " is not as long as " + name);
    const graph alone(name, to.cells, from.cells, device_array(*to.indices),
                      device_array(*from.indices));
    visit(alone);
    visit(batched(alone, name, 2'000'000));
  }

  dice roll(seed);
  const std::size_t salt = std::size_t{seed} << 32;
  const std::size_t nodes = roll.between(1e5, 4e5);
  visit(power_law("power law", nodes, roll.between(5, 12), 3, salt));
  visit(power_law("dense power law", nodes, roll.between(30, 90), 2, salt));
  const std::size_t side = roll.between(30, 60);
  const std::size_t points = side * side * side;
  visit(of_edges("mesh", points, points, 27 * points, [=] __device__(std::size_t i) {
    return edge{neighbour(i / 27, i % 27, side), i / 27};
  }));
  const std::size_t atoms = 50 * roll.between(200, 1000);
  visit(of_edges("neighbour lists", atoms, atoms, 30 * atoms, [=] __device__(std::size_t i) {
    return edge{i / 1500 * 50 + hashed(salt + i) % 50, i / 30};
  }));
  const std::size_t bags = roll.between(2e4, 1e5);
  visit(of_edges("bags", bags, 1'000'000, 32 * bags, [=] __device__(std::size_t i) {
    return edge{i / 32, skewed(salt + i, 1'000'000, 4)};
  }));
  visit(of_edges("hub", nodes, nodes, nodes * roll.between(5, 20), [=] __device__(std::size_t i) {
    return edge{i % 3 == 0 ? nodes / 2 : hashed(salt + 2 * i) % nodes,
                hashed(salt + 2 * i + 1) % nodes};
  }));
}

void for_each_assembly(const std::string& folder, unsigned int seed, const graph_visitor& visit) {
  const auto both_orders = [&](const graph& in_order, const std::string& name) {
    visit(in_order);
    visit(shuffled(in_order, name));
  };
  for (const std::filesystem::path& path : index_files(folder)) {
    const std::string name = path.stem().string();
    if (name.rfind("fem_", 0) != 0) continue;
    const index_file file = read_index_file(path);
    const graph alone(name, file.cells, 1, device_array(*file.indices),
                      device_array<int>(file.indices->size()));
    both_orders(alone, name);
    both_orders(batched(alone, name, 20'000'000), name + ", batched");
  }
  // Each cube has 8 corners, and a corner's row of the matrix has 27 entries.
  const std::size_t side = dice(seed).between(30, 70);
  const std::size_t cubes = side * side * side;
  both_orders(
      of_edges("cubes", 27 * cubes, 1, 64 * cubes,
               [=] __device__(std::size_t i) {
                 const auto step = [](std::size_t corner) {
                   return corner % 2 + corner / 2 % 2 * 3 + corner / 4 * 9;
                 };
                 const std::size_t own = step(i / 8 % 8);
                 return edge{27 * neighbour(i / 64, 13 + own, side) + 13 + step(i % 8) - own, 0};
               }),
      "cubes");
}

void for_each_segmentation(unsigned int seed, const graph_visitor& visit) {
  dice roll(seed);
  const auto mixture = [&](const std::string& name, const std::function<std::size_t()>& length) {
    for (const std::size_t count : {roll.between(2e5, 2e6), roll.between(1e7, 4e7)}) {
      std::vector<int> to;
      int rows = 0;
      for (; to.size() < count; ++rows)
        to.insert(to.end(), std::min(length(), count - to.size()), rows);
      visit({name, static_cast<std::size_t>(rows), 1, device_array(to), device_array<int>(count)});
    }
  };
  mixture("lengths to 8", [&] { return roll.between(1, 9) - 1; });
  mixture("lengths to 300", [&] { return roll.between(1, 301) - 1; });
  mixture("lengths of 2,000 to 20,000", [&] { return roll.between(2e3, 2e4); });
  mixture("lengths to millions", [&] { return roll.between(1, 4e6) - 1; });
  mixture("short, with a few of millions",
          [&] { return roll.one_in(100'000) ? roll.between(1e5, 4e6) : roll.between(1, 33) - 1; });
  mixture("mostly empty", [&] { return roll.one_in(20) ? roll.between(10, 1000) : 0; });
}

graph experts(std::size_t tokens, std::size_t for_each_token, unsigned int seed) {
  constexpr std::size_t all_experts = 64;
  std::vector<int> to;
  for (std::size_t expert = 0; expert < all_experts; ++expert) {
    for (std::size_t token = 0; token < tokens; ++token) {
      const unsigned int draw = hashed((std::size_t{seed} << 32) + token);
      if ((expert * (draw >> 8 | 1) + draw) % all_experts < for_each_token)
        to.push_back(static_cast<int>(token));
    }
  }
  return {std::to_string(for_each_token) + " experts", tokens, 1, device_array(to),
          device_array<int>(to.size())};
}

}  // namespace bench
