// Weights of the types that scatter takes apart: vectors, complex numbers and 128-bit integers.
#include <cusmith/scatter/c128.cuh>
#include <cusmith/scatter/f32x3.cuh>
#include <cusmith/scatter/f32x4.cuh>
#include <cusmith/scatter/u128.cuh>

#include <string_view>

#include "scatter_support.cuh"

namespace cusmith::testing {
namespace {

/// Whether a table of zeros holds `product` after one update: `value`, gathered, times `weight`.
template <class Op, class T>
bool gives(T value, T weight, T product) {
  const array<T> factors(std::vector<T>{weight, value});
  const array<T> out(1);
  scatter_plan plan;
  SUCCEEDS(plan.build_from_offsets(1, cycle{2, 1}, 1));
  SUCCEEDS(
      scatter<Op>(out.data(), plan, gather(factors.data(), 2, constant<int>{1}, factors.data())));
  const T found = out.read()[0];
  return std::string_view(reinterpret_cast<const char*>(&found), sizeof(T)) ==
         std::string_view(reinterpret_cast<const char*>(&product), sizeof(T));
}

SCATTER_TEST("a weight multiplies a vector part by part") {
  EXPECT(gives<op::add>(float3{1, 2, 3}, float3{4, 5, 6}, float3{4, 10, 18}));
  EXPECT(gives<op::add>(float4{1, 2, 3, 4}, float4{5, 6, 7, 8}, float4{5, 12, 21, 32}));
}

SCATTER_TEST("a weight multiplies a number of 16 bytes as one") {
  EXPECT(gives<op::add>(double2{1, 2}, double2{5, 6}, double2{-7, 16}));
  const __uint128_t large = (__uint128_t{1} << 63) + 1;
  EXPECT(gives<op::bit_xor>(large, large, large * large));
}

}  // namespace
}  // namespace cusmith::testing
