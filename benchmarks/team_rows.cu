// The lanes of a warp each add a short row to the same item, as in a rasterizer's backward pass.
#include <cusmith/reducer/f32.cuh>

#include "loads.cuh"
#include "warp_sums.cuh"

namespace bench {
namespace {

constexpr unsigned int threads = 1 << 19;
constexpr unsigned int steps = 32;
constexpr unsigned int items = 1 << 17;

struct lanes {
  const char* name;
  /// In eighths, the share of the lanes that add at each step.
  unsigned int adding;
  /// How many items they add to.
  unsigned int distinct;
};

template <int N>
using row = cusmith::aligned_buffer<float, N>;

template <int N>
struct by_reducer {
  cusmith::reducer<cusmith::op::add, float> out;

  __device__ void operator()(bool adds, unsigned int item, const row<N>& terms) const {
    if (adds) out.update(item * N, terms);
  }
};

/// For a kernel that knows that the warp has one item.
template <int N>
struct by_shuffles {
  float* out;

  __device__ void operator()(bool adds, unsigned int item, const row<N>& terms) const {
    if (__any_sync(all_lanes, adds)) add_warp_sums<N>(out + item * N, terms.data(), adds);
  }
};

template <int N>
struct by_shuffles_for_each_item {
  float* out;

  __device__ void operator()(bool adds, unsigned int item, const row<N>& terms) const {
    for (unsigned int left = __ballot_sync(all_lanes, adds); left != 0;) {
      const unsigned int next = __shfl_sync(all_lanes, item, __ffs(static_cast<int>(left)) - 1);
      add_warp_sums<N>(out + next * N, terms.data(), adds && item == next);
      left &= ~__ballot_sync(all_lanes, item == next);
    }
  }
};

template <int N, class Add>
struct by_each_lane {
  Add add;

  __device__ void operator()(bool adds, unsigned int item, const row<N>& terms) const {
    if (!adds) return;
#pragma unroll
    for (int k = 0; k < N; ++k) add(item * N + k, terms[k]);
  }
};

/// The terms come from registers, as a backward pass computes its own.
template <int N, class Way>
__global__ void add_team_rows(Way way, unsigned int adding, unsigned int distinct) {
  const unsigned int thread = blockIdx.x * block_size + threadIdx.x;
  row<N> terms;
#pragma unroll
  for (int k = 0; k < N; ++k) terms[k] = uniform(thread * N + k);
  unsigned int own = hashed(~thread);
  unsigned int common = hashed(thread / 32);
  for (unsigned int step = 0; step < steps; ++step) {
    own = own * 1664525 + 1013904223;
    common = common * 1664525 + 1013904223;
    const unsigned int item = ((common >> 8) + (own >> 20 & (distinct - 1)) * 977) % items;
    way(own >> 29 < adding, item, terms);
#pragma unroll
    for (int k = 0; k < N; ++k) terms[k] *= -0.99F;
  }
}

template <int N>
void race_team_rows() {
  const std::string work = "team rows of " + std::to_string(N);
  if (!selected(work)) return;
  const device_array<float> out(items * N);
  for (const lanes& load :
       {lanes{"all lanes", 8, 1}, lanes{"3 in 4 lanes", 6, 1}, lanes{"1 in 4 lanes", 2, 1},
        lanes{"2 items", 6, 2}, lanes{"4 items", 6, 4}}) {
    const auto by = [&](const char* name, auto way) {
      return contender{name, [&, way] {
                         add_team_rows<N><<<threads / block_size, block_size>>>(way, load.adding,
                                                                                load.distinct);
                       }};
    };
    const expected_sums expected(out.size());
    by("", by_each_lane<N, expected_sums::adder>{expected.add()}).launch();
    race(
        work, load.name, [&] { out.clear(); },
        {by("cusmith",
            by_reducer<N>{cusmith::make_reducer<cusmith::op::add>(out.data(), out.size())}),
         load.distinct == 1 ? by("shuffle sums", by_shuffles<N>{out.data()})
                            : by("shuffle sums", by_shuffles_for_each_item<N>{out.data()}),
         by("atomicAdd", by_each_lane<N, built_in_adder>{{out.data()}})},
        [&] { return expected.match(out.data()); });
  }
}

const bool added = add_suite([] {
  race_team_rows<3>();
  race_team_rows<4>();
  race_team_rows<7>();
  race_team_rows<9>();
  race_team_rows<16>();
});

}  // namespace
}  // namespace bench
