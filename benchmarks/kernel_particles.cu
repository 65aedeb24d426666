// The particle-in-cell example, beside hand-written deposits.
#include "../examples/particles/particles.cuh"
#include "loads.cuh"
#include "warp_sums.cuh"

namespace bench {
namespace {

using namespace particles;

/// Takes a reducer's place in the example's kernel.
template <class Add>
struct by_elements {
  Add add;

  __device__ void update(unsigned int corner,
                         const cusmith::aligned_buffer<unsigned int, 8>& offsets,
                         const cusmith::aligned_buffer<float, 8>& shares) const {
#pragma unroll
    for (int k = 0; k < 8; ++k) add(corner + offsets[k], shares[k]);
  }
};

__device__ void add_pair(float* nodes, float first, float second) {
#if BENCH_SM90
  if (reinterpret_cast<std::size_t>(nodes) % sizeof(float2) == 0) {
    atomicAdd(reinterpret_cast<float2*>(nodes), float2{first, second});
    return;
  }
#endif
  atomicAdd(nodes, first);
  atomicAdd(nodes + 1, second);
}

/// Finds the warp's runs of particles in one grid cell once, sums all eight shares along each run,
/// and lets the run's first lane add them. The count is a multiple of the block's size.
__global__ void deposit_by_runs(float* density, unsigned int side, const particle* all) {
  cloud mine(all[blockIdx.x * block_size + threadIdx.x], side);
  const unsigned int lane = threadIdx.x % 32;
  const bool first = __shfl_up_sync(all_lanes, mine.corner, 1) != mine.corner || lane == 0;
  const unsigned int later_firsts = __ballot_sync(all_lanes, first) >> lane >> 1;
  const unsigned int followers =
      later_firsts == 0 ? 31 - lane : __ffs(static_cast<int>(later_firsts)) - 1;
  for (unsigned int step = 1; __any_sync(all_lanes, step <= followers) != 0; step *= 2) {
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      const float other = __shfl_down_sync(all_lanes, mine.shares[k], step);
      if (step <= followers) mine.shares[k] += other;
    }
  }
  if (!first) return;
#pragma unroll
  for (int k = 0; k < 8; k += 2)
    add_pair(density + (mine.corner + mine.offsets[k]), mine.shares[k], mine.shares[k + 1]);
}

enum class order { sorted, drifted, shuffled };

void fill_particles(const device_array<particle>& all, unsigned int span, order kind) {
  const unsigned int grid_cells = span * span * span;
  const device_array<unsigned int> homes(all.size());
  fill_indices(homes, kind == order::shuffled ? shape::uniform : shape::sorted, grid_cells,
               all.size() / grid_cells);
  for_each(all.size(), [=, to = all.data(), home = homes.data()] __device__(std::size_t i) {
    // Some steps after a sort, about one particle in seven has left its grid cell.
    const float reach = kind == order::drifted ? 0.525F : 0.499F;
    const auto position = [&](unsigned int whole, int axis) {
      const float at = static_cast<float>(whole % span) + 0.5F + reach * uniform(4 * i + axis);
      return fminf(fmaxf(at, 0), static_cast<float>(span) - 0.001F);
    };
    to[i] = {position(home[i], 0), position(home[i] / span, 1), position(home[i] / span / span, 2),
             copysignf(1, uniform(4 * i + 3))};
  });
}

void race_particles(unsigned int span, unsigned int density) {
  if (!selected("kernel particles")) return;
  const unsigned int side = span + 1;
  const unsigned int count = span * span * span * density;
  const unsigned int blocks = count / block_size;
  const device_array<particle> all(count);
  const device_array<float> out(side * side * side);
  const auto by = [&](const char* name, auto reducer) {
    return contender{
        name, [&, reducer] { deposit<<<blocks, block_size>>>(reducer, side, all.data(), count); }};
  };
  const std::vector<contender> contenders = {
      by("cusmith", cusmith::make_reducer<cusmith::op::add>(out.data(), out.size())),
      {"sums along runs",
       [&] { deposit_by_runs<<<blocks, block_size>>>(out.data(), side, all.data()); }},
      by("atomicAdd", by_elements<built_in_adder>{{out.data()}}),
      reading({whole(all)}),
  };
  for (const auto& [kind, name] :
       {std::pair(order::sorted, "sorted"), std::pair(order::drifted, "drifted"),
        std::pair(order::shuffled, "shuffled")}) {
    fill_particles(all, span, kind);
    const expected_sums expected(out.size());
    by("", by_elements<expected_sums::adder>{expected.add()}).launch();
    race(
        "kernel particles", std::to_string(span) + "³ × " + std::to_string(density) + " " + name,
        [&] { out.clear(); }, contenders, [&] { return expected.match(out.data()); });
  }
}

const bool added = add_suite([] {
  race_particles(48, 100);
  race_particles(96, 16);
  race_particles(160, 4);
});

}  // namespace
}  // namespace bench
