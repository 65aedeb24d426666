#include "variants.cuh"

namespace bench {
namespace {

namespace op = cusmith::op;

template <class T>
void arithmetic_reducers(const std::string& type) {
  race_reducer<T, add, op::add>(type);
  race_reducer<T, mul, op::mul>(type);
  race_reducer<T, maximum, op::max>(type);
}

template <class T>
void integer_reducers(const std::string& type) {
  arithmetic_reducers<T>(type);
  race_reducer<T, bit_xor, op::bit_xor>(type);
}

const bool added = add_suite([] {
  integer_reducers<unsigned char>("u8");
  integer_reducers<unsigned short>("u16");
  integer_reducers<unsigned int>("u32");
  integer_reducers<unsigned long long>("u64");
  arithmetic_reducers<__nv_fp8_e4m3>("f8e4m3");
  arithmetic_reducers<__half>("f16");
  arithmetic_reducers<__nv_bfloat16>("bf16");
  arithmetic_reducers<float>("f32");
  arithmetic_reducers<double>("f64");
  race_reducer<__half, number_maximum, op::fmax>("f16");
  race_reducer<unsigned char, add_half_zero, op::add>("u8");
  race_reducer<unsigned short, add_half_zero, op::add>("u16");
  race_reducer<__nv_bfloat16, absmax, op::absmax>("bf16");
  race_reducer<float, absmax, op::absmax>("f32");
  race_reducer<float, minimum, op::min>("f32");
  race_reducer<double, minimum, op::min>("f64");
  race_reducer<__half2, add, op::add>("f16x2");
  race_reducer<float2, add, op::add>("c64");
  race_reducer<float2, mul, op::mul>("c64");
#if BENCH_SM90
  race_reducer<__uint128_t, add, op::add>("u128");
  race_reducer<double2, add, op::add>("c128");
#endif
});

}  // namespace
}  // namespace bench
