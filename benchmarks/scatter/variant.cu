// One variant of scatter. The build names it by BENCH_TYPE, BENCH_OPERATION and BENCH_SOURCE.
#define BENCH_TEXT(...) #__VA_ARGS__
// clang-format off
#define BENCH_HEADER(name) BENCH_TEXT(cusmith/scatter/name.cuh)
// clang-format on
#include BENCH_HEADER(BENCH_TYPE)

#include "variants.cuh"
#ifndef BENCH_BASELINE
#include "forcing.cuh"
#endif

namespace bench {
namespace {

struct spellings {
  using u8 = unsigned char;
  using i32 = int;
  using u32 = unsigned int;
  using i64 = long long;
  using f16 = __half;
  using bf16 = __nv_bfloat16;
  using f32 = float;
  using f64 = double;
  using c64 = float2;
};

using element = spellings::BENCH_TYPE;
using tag = cusmith::op::BENCH_OPERATION;
constexpr variant compiled{type::BENCH_TYPE, operation::BENCH_OPERATION, source::BENCH_SOURCE};

template <class T>
struct ones {
  __device__ T operator[](std::ptrdiff_t) const { return 1; }
};

template <class T, source From>
auto values_of([[maybe_unused]] const arrays& memory) {
  if constexpr (From == source::array) return static_cast<const T*>(memory.values);
  if constexpr (From == source::halves) return static_cast<const __half*>(memory.values);
  if constexpr (From == source::constant) return 1;
  if constexpr (From == source::iterator) return ones<T>{};
}

cusmith::scatter_options options_of(const load& given) {
  cusmith::scatter_options options;
  options.width = given.width;
  return options;
}

template <class Op, class T>
cudaError_t run(const load& given, const arrays& memory, method by) {
  T* const out = static_cast<T*>(memory.out);
  const std::size_t cells = given.indices.cells;
  const auto values = values_of<T, compiled.from>(memory);
  const cusmith::scatter_options options = options_of(given);
  if constexpr (std::is_same_v<Op, cusmith::op::arg_max>) {
    if (by != method::automatic) return cudaErrorNotSupported;
    return cusmith::scatter_arg<cusmith::op::max>(out, memory.positions, cells, memory.index,
                                                  values, given.count, options);
  } else {
    if (by == method::automatic) {
      return cusmith::scatter<Op>(out, cells, memory.index, values, given.count, options);
    }
#ifdef BENCH_BASELINE
    return cudaErrorNotSupported;
#else
    return scatter_by<Op>(by, out, cells, memory.index, values, given.count, options);
#endif
  }
}

std::size_t scratch_bytes(const load& given) {
  return cusmith::scatter_scratch_bytes<tag, element>(given.indices.cells, given.count,
                                                      options_of(given));
}

[[maybe_unused]] const bool added =
    (compiled_variants().push_back({compiled, run<tag, element>, scratch_bytes}), true);

}  // namespace
}  // namespace bench
