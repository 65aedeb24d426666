// Gathered and weighted rows. They have their own kernels, so they are tried with an accumulator of
// each kind; CUSMITH_TEST_EVERY_SOURCE tries them with all.
#include <cusmith/scatter/bf16.cuh>
#include <cusmith/scatter/c64.cuh>
#include <cusmith/scatter/f16.cuh>
#include <cusmith/scatter/f16x2.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/i32.cuh>

#include "harness/scatter_cases.cuh"
#include "scatter_support.cuh"

namespace cusmith::testing {
namespace {

namespace of_f32 {
using T = float;
constexpr const char* reference_type = "f32";
CUSMITH_SCATTER_ADD("scatter f32 add of gathered rows", "add", "f32", op::add, T, false, false, T,
                    term_source::gathered);
}  // namespace of_f32

namespace of_f16 {
using T = __half;
constexpr const char* reference_type = "f16";
CUSMITH_SCATTER_ADD("scatter f16 exact_sum of gathered rows", "exact_sum", "f16", op::exact_sum, T,
                    false, false, T, term_source::gathered);
}  // namespace of_f16

namespace of_i32 {
using T = int;
constexpr const char* reference_type = "i32";
CUSMITH_SCATTER_ADD("scatter i32 arg_max of gathered rows", "max", "i32", op::max, T, false, true,
                    T, term_source::gathered);
}  // namespace of_i32

/// A plan that gives its one row all `count` updates.
scatter_plan one_row(size_t count) {
  scatter_plan plan;
  SUCCEEDS(plan.build_from_offsets(1, cycle{2, static_cast<long long>(count)}, count));
  return plan;
}

SCATTER_TEST("an update whose gathered row is skipped doesn't count for a mean") {
  const array<__half> x(std::vector<__half>{__half(2.0F), __half(8.0F)});
  const array<long long> from(tabulate<long long>(500, [](size_t i) {
    return i == 3 ? 0 : i == 400 ? 1 : 1LL << 32;
  }));
  const array<float> out(std::vector<float>{-1});
  scatter_options options;
  options.skip_out_of_range = true;
  options.initial = initial::replaced;
  const scatter_plan plan = one_row(500);
  SUCCEEDS(scatter<op::mean>(out.data(), plan, gather(x.data(), 0, from.data()), options));
  EXPECT(out.read()[0] == -1);
  SUCCEEDS(scatter<op::mean>(out.data(), plan, gather(x.data(), 2, from.data()), options));
  EXPECT(out.read()[0] == 5);
}

SCATTER_TEST("products of narrow floats are terms of f32") {
  // In f16 the first two products would cancel, and the last would vanish. The sum lies just above
  // the midpoint of two halves, which a rounding to f32 on the way would make a tie.
  const std::vector<float> factors{0x1p40F, -0x1p40F, 0x1.002p0F, 0x1p-60F};
  const array<float> weights(factors);
  const array<__half> ones(std::vector<__half>(4, __half(1.0F)));
  const array<__half> out(1);
  const auto product =
      gather(static_cast<const __half*>(ones.data()), 1, constant<int>{0}, weights.data());
  const auto is_right = [&] { return __half2float(out.take()[0]) == 0x1.004p0F; };
  SUCCEEDS(scatter<op::exact_sum>(out.data(), one_row(4), product));
  EXPECT(is_right());
  for_each_way<op::exact_sum>(
      [&](const tuning& tuned) {
        return forced<op::exact_sum, __half, std::decay_t<decltype(product)>>(tuned, 1, 4)
            .run(out.data(), constant<int>{0}, product);
      },
      is_right);

  const array<__nv_bfloat16> factor(std::vector<__nv_bfloat16>{__nv_bfloat16(0x1.02p0F)});
  const array<__nv_bfloat16> sum(std::vector<__nv_bfloat16>{__nv_bfloat16(-0x1.04p0F)});
  SUCCEEDS(scatter<op::add>(sum.data(), one_row(1), weighted(factor.data(), factor.data())));
  EXPECT(__bfloat162float(sum.read()[0]) == 0x1p-14F);
}

SCATTER_TEST("a weight multiplies a complex number as one, and a pair part by part") {
  const array<float2> complex(std::vector<float2>{{1, 2}, {3, 4}, {5, 6}});
  const array<float2> sums(2);
  const auto sums_are = [&](std::vector<float> parts) {
    const std::vector<float2> found = sums.take();
    return std::vector<float>{found[0].x, found[0].y, found[1].x, found[1].y} == parts;
  };
  SUCCEEDS(
      scatter<op::add>(sums.data(), one_row(1), weighted(complex.data(), complex.data() + 2), {2}));
  EXPECT(sums_are({-7, 16, -9, 38}));
  SUCCEEDS(
      scatter<op::add>(sums.data(), one_row(1), weighted(complex.data(), constant<float>{2}), {2}));
  EXPECT(sums_are({2, 4, 6, 8}));

  const array<__half2> pairs(
      std::vector<__half2>{__floats2half2_rn(2, 3), __floats2half2_rn(5, 7)});
  const array<__half2> largest(1);
  SUCCEEDS(scatter<op::max>(largest.data(), one_row(1), weighted(pairs.data(), pairs.data() + 1)));
  EXPECT(__half2float(largest.read()[0].x) == 10 && __half2float(largest.read()[0].y) == 21);
}

}  // namespace
}  // namespace cusmith::testing
