// A scatter's other values: narrower arrays, constants and functions. Each source has its own
// kernels, so it is tried with a few accumulators; CUSMITH_TEST_EVERY_SOURCE tries it with all.

// Pointers become a type of the config by this header. An array must still be no constant.
#include <cusmith/atomic/pointer.cuh>
#include <cusmith/scatter/bf16.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/f64.cuh>
#include <cusmith/scatter/i32.cuh>
#include <cusmith/scatter/u8.cuh>

#include "harness/scatter_cases.cuh"
#include "scatter_support.cuh"

namespace cusmith::testing {
namespace {

namespace of_f32 {
using T = float;
constexpr const char* reference_type = "f32";
CUSMITH_SCATTER_ADD("scatter f32 add of bf16", "add", "bf16", op::add, T, false, false,
                    __nv_bfloat16);
CUSMITH_SCATTER_ADD("scatter f32 mean of f(i)", "mean", "f32", op::mean, T, false, false, T,
                    term_source::function_of_update);
}  // namespace of_f32

namespace of_f64 {
using T = double;
constexpr const char* reference_type = "f64";
CUSMITH_SCATTER_ADD("scatter f64 exact_sum of f32", "exact_sum", "f32", op::exact_sum, T, false,
                    false, float);
}  // namespace of_f64

namespace of_bf16 {
using T = __nv_bfloat16;
constexpr const char* reference_type = "bf16";
CUSMITH_SCATTER_ADD("scatter bf16 add of f(i, k)", "add", "bf16", op::add, T, false, false, T,
                    term_source::function_of_element);
}  // namespace of_bf16

namespace of_i32 {
using T = int;
constexpr const char* reference_type = "i32";
CUSMITH_SCATTER_ADD("scatter i32 arg_max of i8", "max", "i8", op::max, T, false, true, signed char);
CUSMITH_SCATTER_ADD("scatter i32 add of one constant", "add", "i32", op::add, T, false, false, T,
                    term_source::constant);
}  // namespace of_i32

struct update_number {
  __device__ int operator()(size_t i) const { return static_cast<int>(i); }
};

SCATTER_TEST("a function of the update alone fills its row, and converts as an assignment does") {
  const array<int> index(std::vector<int>{1, 0, 1, 1});
  const array<float> out(6);
  SUCCEEDS(scatter<op::add>(out.data(), 2, index.data(), terms(update_number{}), 4, {3}));
  EXPECT(out.read() == std::vector<float>{1, 1, 1, 5, 5, 5});
}

SCATTER_TEST("a constant converts to the table's type, unless that can't hold the integer") {
  const array<int> index(std::vector<int>{1, 0, 1});
  const array<unsigned char> counts(2);
  for (const int constant : {256, -1}) {
    EXPECT(scatter<op::add>(counts.data(), 2, index.data(), constant, 3) == cudaErrorInvalidValue);
  }
  SUCCEEDS(scatter<op::add>(counts.data(), 2, index.data(), 100, 3));
  EXPECT(counts.read() == std::vector<unsigned char>{100, 200});
}

/// One update for each bit pattern of a `Narrow`. `number(bits)` is what it stands for.
template <class T, class Narrow, class Number>
void check_conversion(Number number) {
  using word = detail::word_of<Narrow>;
  const size_t count = size_t{1} << 8 * sizeof(Narrow);
  std::vector<word> patterns(count);
  for (size_t i = 0; i < count; ++i) patterns[i] = static_cast<word>(i);
  const array<word> values(patterns);
  const array<int> index(1);
  const array<T> out(count);
  SUCCEEDS(scatter<op::add>(out.data(), 1, index.data(),
                            reinterpret_cast<const Narrow*>(values.data()), 1, {count}));
  const std::vector<T> found = out.read();
  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const auto wanted = static_cast<T>(number(reinterpret<Narrow>(patterns[i])));
    wrong += found[i] == wanted || (found[i] != found[i] && wanted != wanted) ? 0 : 1;
  }
  EXPECT(wrong == 0);
}

SCATTER_TEST("a wider table gets each value of a narrower array exactly") {
  check_conversion<double, __half>([](__half value) { return __half2float(value); });
  check_conversion<float, short>([](short value) { return value; });
}

}  // namespace
}  // namespace cusmith::testing
