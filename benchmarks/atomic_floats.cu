#include "variants.cuh"

namespace bench {
namespace {

const bool added = add_suite([] {
  race_atomics<__nv_fp8_e4m3, add, maximum>("f8e4m3");
  race_atomics<__half, add, mul, maximum>("f16");
  race_atomics<__nv_bfloat16, add, mul, maximum, absmax>("bf16");
  race_atomics<float, add, mul, minimum, maximum, number_minimum, number_maximum, absmax, exchange>(
      "f32");
  race_atomics<double, add, mul, minimum, maximum, number_minimum, number_maximum, absmax>("f64");
  race_atomics<__half2, add, maximum, number_maximum>("f16x2");
  race_atomics<__nv_bfloat162, add>("bf16x2");
  race_atomics<float2, add, mul>("c64");
#if BENCH_SM90
  race_atomics<double2, add>("c128");
#endif
});

}  // namespace
}  // namespace bench
