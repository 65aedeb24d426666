// Scatters of other types and operations, beside the sum of f32 on the same indices.
#include <cusmith/scatter/bf16.cuh>
#include <cusmith/scatter/c64.cuh>
#include <cusmith/scatter/f16.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/f64.cuh>
#include <cusmith/scatter/i32.cuh>
#include <cusmith/scatter/i64.cuh>
#include <cusmith/scatter/u8.cuh>
#include <type_traits>

#include "scatter.cuh"

namespace bench {
namespace {

namespace op = cusmith::op;

/// Sums and products are of 1 and -1, so that they have one result in any order.
template <class Op, class T>
__device__ T operand(std::size_t i) {
  const float sign = hashed(~i) % 2 == 0 ? 1 : -1;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(hashed(i) | 1);
  } else if constexpr (std::is_same_v<T, float2>) {
    return {sign, -sign};
  } else {
    return static_cast<T>(std::is_same_v<Op, op::max> ? uniform(i) : sign);
  }
}

/// `Wide` is the type in which a reducer gives the expected result.
template <class Op, class T, class Wide = T, bool FindsPositions = false>
void race_variant(const std::string& name) {
  const std::string work = "scatter " + name;
  if (!selected(work)) return;
  const device_array<unsigned int> indices(standard_updates);
  const device_array<float> terms(standard_updates);
  const device_array<T> values(standard_updates);
  fill_terms(terms);
  for_each(values.size(),
           [to = values.data()] __device__(std::size_t i) { to[i] = operand<Op, T>(i); });

  for (const load each : {load{shape::uniform, 256},
                          {shape::uniform, 1 << 14},
                          {shape::uniform, 1 << 22},
                          {shape::zipf, 1 << 22},
                          {shape::sorted, 1 << 22}}) {
    each.fill(indices);
    const device_array<T> out(each.cells);
    const device_array<float> sums(each.cells);
    const device_array<long long> positions(each.cells);
    const device_array<Wide> wide(each.cells);
    const device_array<T> before(each.cells);
    const device_array<T> expected(each.cells);
    for_each(each.cells, [to = before.data(), wider = wide.data()] __device__(std::size_t i) {
      to[i] = operand<Op, T>(i << 32);
      wider[i] = static_cast<Wide>(to[i]);
    });
    for_each(standard_updates,
             [to = cusmith::make_reducer<Op>(wide.data(), each.cells), index = indices.data(),
              from = values.data()] __device__(std::size_t i) {
               to.update(index[i], static_cast<Wide>(from[i]));
             });
    for_each(each.cells, [to = expected.data(), from = wide.data()] __device__(std::size_t i) {
      to[i] = static_cast<T>(from[i]);
    });

    bool ran_variant = false;
    const auto variant = [&] {
      ran_variant = true;
      if constexpr (FindsPositions) {
        require(cusmith::scatter_arg<Op>(out.data(), positions.data(), each.cells, indices.data(),
                                         values.data(), standard_updates));
      } else {
        require(cusmith::scatter<Op>(out.data(), each.cells, indices.data(), values.data(),
                                     standard_updates));
      }
    };
    const auto sum = [&] {
      ran_variant = false;
      require(cusmith::scatter<op::add>(sums.data(), each.cells, indices.data(), terms.data(),
                                        standard_updates));
    };
    race(
        work, each.name(),
        [&] {
          require(cudaMemcpyAsync(out.data(), before.data(), out.bytes(), cudaMemcpyDefault));
        },
        {{"cusmith", variant}, {"cusmith f32", sum}, reading({whole(indices), whole(values)})},
        [&] { return !ran_variant || same_bytes(out.data(), expected.data(), out.bytes()); });
  }
}

const bool added = add_suite([] {
  race_variant<op::add, unsigned char>("u8 add");
  race_variant<op::mul, unsigned char>("u8 mul");
  race_variant<op::add, __nv_bfloat16, float>("bf16 add");
  race_variant<op::max, __half>("f16 max");
  race_variant<op::add, int>("i32 add");
  race_variant<op::mul, float>("f32 mul");
  race_variant<op::max, float>("f32 max");
  race_variant<op::max, float, float, true>("f32 arg_max");
  race_variant<op::add, long long>("i64 add");
  race_variant<op::add, double>("f64 add");
  race_variant<op::max, double>("f64 max");
  race_variant<op::add, float2>("c64 add");
});

}  // namespace
}  // namespace bench
