#include "variants.cuh"

namespace bench {
namespace {

template <class T>
void every_operation(const std::string& type) {
  race_atomics<T, add, mul, add_sat, maximum, bit_and, bit_or, bit_xor, logical_or, logical_xor,
               inc, exchange>(type);
}

const bool added = add_suite([] {
  every_operation<unsigned char>("u8");
  every_operation<unsigned short>("u16");
  every_operation<unsigned int>("u32");
  every_operation<unsigned long long>("u64");
  race_atomics<unsigned int, sub, dec, minimum>("u32");
  race_atomics<signed char, minimum>("i8");
  race_atomics<short, minimum>("i16");
  race_atomics<int, add, minimum, maximum>("i32");
  race_atomics<long long, minimum, maximum>("i64");
#if BENCH_SM90
  race_atomics<__uint128_t, add, maximum>("u128");
#endif
});

}  // namespace
}  // namespace bench
