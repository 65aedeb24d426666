// Adds forces that are padded to a float4, whose fourth part is zero.
#include <cusmith/atomic/f32x4.cuh>
#include <cusmith/reducer/f32x4.cuh>

#include "loads.cuh"

namespace bench {
namespace {

constexpr unsigned int updates = 1 << 23;
/// Each thread adds several, as a kernel over a list of pairs does.
constexpr unsigned int each = 4;

enum class way { atomic, reducer, scalars, vector };

template <way Way>
__global__ void add_forces(float4* out, unsigned int cells, const unsigned int* indices,
                           const float4* forces) {
#pragma unroll
  for (unsigned int k = 0; k < each; ++k) {
    const unsigned int i = (blockIdx.x * each + k) * block_size + threadIdx.x;
    const unsigned int index = indices[i];
    const float4 force = forces[i];
    if constexpr (Way == way::atomic) {
      cusmith::atomic::add(out + index, force);
    } else if constexpr (Way == way::reducer) {
      cusmith::make_reducer<cusmith::op::add>(out, cells).update(index, force);
    } else if constexpr (Way == way::vector && BENCH_SM90) {
      atomicAdd(out + index, force);
    } else {
      atomicAdd(&out[index].x, force.x);
      atomicAdd(&out[index].y, force.y);
      atomicAdd(&out[index].z, force.z);
    }
  }
}

template <way Way>
void race_forces(const std::string& work) {
  if (!selected(work)) return;
  const device_array<unsigned int> indices(updates);
  const device_array<float> parts(4 * updates);
  for_each(parts.size(),
           [to = parts.data()] __device__(std::size_t i) { to[i] = i % 4 == 3 ? 0 : uniform(i); });
  for (const unsigned int cells : {1 << 14, 1 << 20}) {
    for (const shape kind : {shape::uniform, shape::zipf, shape::sorted}) {
      const device_array<float> out(4 * cells);
      fill_indices(indices, kind, cells);
      const expected_sums expected(out.size());
      expected.add(indices.data(), parts.data(), updates, 4);
      const auto by = [&](const char* name, auto kernel) {
        return contender{name, [&, kernel] {
                           kernel<<<updates / each / block_size, block_size>>>(
                               reinterpret_cast<float4*>(out.data()), cells, indices.data(),
                               reinterpret_cast<const float4*>(parts.data()));
                         }};
      };
      race(
          work, name_of(kind) + " " + std::to_string(cells), [&] { out.clear(); },
          {by("cusmith", add_forces<Way>), by("three scalar adds", add_forces<way::scalars>),
           by("atomicAdd(float4*)", add_forces<way::vector>),
           reading({whole(indices), whole(parts)})},
          [&] { return expected.match(out.data()); });
    }
  }
}

const bool added = add_suite([] {
  race_forces<way::atomic>("forces by atomic::add");
  race_forces<way::reducer>("forces by a reducer");
});

}  // namespace
}  // namespace bench
