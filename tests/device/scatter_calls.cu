// What a scatter promises whatever its variant: index types, iterators, sizes, errors and rounding.
#include <algorithm>
#include <climits>
#include <cusmith/scatter/bf16.cuh>
#include <cusmith/scatter/f16.cuh>
#include <cusmith/scatter/f16x2.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/i32.cuh>

#include "scatter_support.cuh"

namespace cusmith::testing {
namespace {

/// `outside` is skipped, though its low bits may name a cell.
template <class Index>
void check_index_type(Index outside) {
  std::vector<Index> indices(3001);
  std::vector<int> expected(100);
  for (size_t i = 0; i < indices.size(); ++i) {
    indices[i] = i % 700 == 699 ? outside : static_cast<Index>(i * 7 % 100);
    expected[i * 7 % 100] += i % 700 == 699 ? 0 : 1;
  }
  const array<Index> index(indices);
  const array<int> ones(std::vector<int>(indices.size(), 1));
  const array<int> out(100);
  for_each_way<op::add>(
      [&](const tuning& tuned) {
        return forced<op::add, int>(tuned, 100, 3001, {1, nullptr, true})
            .run(out.data(), index.data(), ones.data());
      },
      [&] { return out.take() == expected; });
}

SCATTER_TEST("scatter takes indices of any integer type") {
  check_index_type<signed char>(-1);
  check_index_type<unsigned short>(256);
  check_index_type<long long>((1LL << 32) + 5);
  check_index_type<long long>(-(1LL << 32));
  check_index_type<__uint128_t>((__uint128_t{1} << 64) + 5);
}

SCATTER_TEST("scatter takes iterators") {
  const array<int> out(30);
  for_each_way<op::add>(
      [&](const tuning& tuned) {
        return forced<op::add, int>(tuned, 10, 2000, {3})
            .run(out.data(), cycle{10}, constant<int>{2});
      },
      [&] { return out.take() == std::vector<int>(30, 400); });
  const array<unsigned int> pairs(2);
  const auto one_and_two = reinterpret<__half2>(0x40003C00U);
  SUCCEEDS(scatter<op::max>(reinterpret_cast<__half2*>(pairs.data()), 2, cycle{1, 1, 1},
                            constant<__half2>{one_and_two}, 9));
  EXPECT(pairs.read() == std::vector<unsigned int>{0, 0x40003C00});
}

/// The first and last cell's bits after `count` equal terms, spread evenly over `busy` cells.
template <class T>
void check_narrow_sum(unsigned short term, size_t count, long long busy, unsigned short sum) {
  const array<T> terms(std::vector<T>(count, reinterpret<T>(term)));
  for (const long long step : {1, 1 << 20}) {
    const array<unsigned short> out(busy * step);
    std::vector<int> indices(count);
    for (size_t i = 0; i < count; ++i) indices[i] = static_cast<int>(i % busy * step);
    const array<int> index(indices);
    SUCCEEDS(scatter<op::add>(reinterpret_cast<T*>(out.data()), busy * step, index.data(),
                              terms.data(), count));
    for (long long cell = 0; cell < busy; ++cell) EXPECT(out.read(cell * step, 1)[0] == sum);
  }
}

SCATTER_TEST("scatter rounds a narrow sum once") {
  check_narrow_sum<__nv_bfloat16>(0x3F80, 5000, 1, 0x459C);  // 5,000 ones give 4,992.
  check_narrow_sum<__nv_bfloat16>(0x3F80, 1000, 1, 0x447A);  // 1,000 give 1,000.
  check_narrow_sum<__half>(0x3C00, 5000, 1, 0x6CE2);         // 5,000 give 5,000.
  check_narrow_sum<__half>(0x211F, 100000, 8, 0x57D0);       // 12,500 times 0.01 gives 125.
}

SCATTER_TEST("scatter refuses bad arguments, and leaves its table alone") {
  const array<int> out(4);
  const array<int> ones(std::vector<int>(4, 1));
  const array<long long> positions(4);
  int* const none = nullptr;
  auto* const odd = reinterpret_cast<int*>(reinterpret_cast<char*>(ones.data()) + 1);
  auto* const odd_out = reinterpret_cast<int*>(reinterpret_cast<char*>(out.data()) + 1);
  const size_t too_many = size_t{1} << 62;
  for (const cudaError_t status : {
           scatter<op::add>(none, 4, ones.data(), ones.data(), 2),
           scatter<op::add>(odd_out, 2, ones.data(), ones.data(), 2),
           scatter<op::add>(out.data(), 4, none, ones.data(), 2),
           scatter<op::add>(out.data(), 4, odd, ones.data(), 2),
           scatter<op::add>(out.data(), 4, ones.data(), none, 2),
           scatter<op::add>(out.data(), 4, ones.data(), odd, 2),
           scatter<op::add>(out.data(), too_many, ones.data(), ones.data(), 2),
           scatter<op::add>(out.data(), 4, ones.data(), ones.data(), too_many),
           scatter<op::add>(out.data(), 4, ones.data(), ones.data(), 2, {too_many}),
           scatter_arg<op::max>(out.data(), static_cast<long long*>(nullptr), 4, ones.data(),
                                ones.data(), 2),
           scatter_arg<op::max>(out.data(), positions.data(), 4, none, ones.data(), 2),
       }) {
    EXPECT(status == cudaErrorInvalidValue);
  }
  EXPECT(out.read() == std::vector<int>(4));
  EXPECT(positions.read() == std::vector<long long>(4));
}

/// A scatter's arrays in one allocation: where each starts, in ints.
struct packed_arrays {
  enum name { out, index, values, positions };
  static constexpr size_t cells = 3;
  static constexpr size_t count = 5;
  static constexpr size_t width = 2;
  static constexpr size_t ints[] = {(cells * width), count, (count * width), (2 * cells * width)};

  /// Sends twos to row 1. A refused call must change nothing, and any other only its results.
  void check(bool finds_positions, cudaError_t status) const {
    std::vector<int> image(256);
    std::fill_n(&image[start[index]], ints[index], 1);
    std::fill_n(&image[start[values]], ints[values], 2);
    const array<int> memory(image);
    const auto at = [&](name which) { return memory.data() + start[which]; };
    if (finds_positions) {
      EXPECT(scatter_arg<op::max>(at(out), reinterpret_cast<long long*>(at(positions)), cells,
                                  at(index), at(values), count, {width}) == status);
    } else {
      EXPECT(scatter<op::add>(at(out), cells, at(index), at(values), count, {width}) == status);
    }
    if (status == cudaSuccess) {
      std::fill_n(&image[start[out] + width], width, finds_positions ? 2 : 10);
      if (finds_positions) {
        std::fill_n(&image[start[positions]], ints[positions], -1);
        std::fill_n(&image[start[positions] + 2 * width], 2 * width, 0);
      }
    }
    EXPECT(memory.read() == image);
  }

  size_t start[4] = {32, 96, 160, 224};
};

/// Slides the array `moved` from just before `fixed` to just after it.
void check_overlaps(bool finds_positions, packed_arrays::name fixed, packed_arrays::name moved) {
  packed_arrays arrays;
  const size_t before = arrays.start[fixed] - packed_arrays::ints[moved];
  const size_t after = arrays.start[fixed] + packed_arrays::ints[fixed];
  for (size_t start = before; start <= after; ++start) {
    arrays.start[moved] = start;
    const bool only_touches = start == before || start == after;
    arrays.check(finds_positions, only_touches ? cudaSuccess : cudaErrorInvalidValue);
  }
}

SCATTER_TEST("scatter refuses arrays that overlap what it writes, and takes those that touch") {
  for (const auto input : {packed_arrays::index, packed_arrays::values}) {
    check_overlaps(false, packed_arrays::out, input);
    check_overlaps(true, packed_arrays::out, input);
    check_overlaps(true, packed_arrays::positions, input);
  }
  check_overlaps(true, packed_arrays::positions, packed_arrays::out);
}

SCATTER_TEST("scatter takes sizes of zero") {
  const array<int> ones(std::vector<int>(4, 1));
  int* const none = nullptr;
  SUCCEEDS(scatter<op::add>(none, 0, none, none, 0));
  SUCCEEDS(scatter<op::add>(none, 4, ones.data(), none, 4, {0}));
  const array<float> terms(4);
  const scatter_options skipping{1, nullptr, true};
  const auto finishes = [] { return cudaDeviceSynchronize() == cudaSuccess; };
  for_each_way<op::add>(
      [&](const tuning& tuned) {
        return forced<op::add, int>(tuned, 0, 4, skipping).run(none, ones.data(), ones.data());
      },
      finishes);
  for_each_way<op::exact_sum>(
      [&](const tuning& tuned) {
        return forced<op::exact_sum, float>(tuned, 0, 4, skipping)
            .run(nullptr, ones.data(), terms.data());
      },
      finishes);
  const array<long long> positions(4);
  SUCCEEDS(scatter_arg<op::max>(ones.data(), positions.data(), 4, none, none, 0));
  EXPECT(positions.read() == std::vector<long long>(4, -1));
}

SCATTER_TEST("a scatter of no updates empties its table only if that is to be ignored") {
  int* const none = nullptr;
  for (const initial old : {initial::included, initial::replaced, initial::ignored}) {
    scatter_options options{3};
    options.initial = old;
    const bool empties = old == initial::ignored;
    const array<int> out(std::vector<int>(15, 7));
    const array<long long> positions(15);
    SUCCEEDS(scatter_arg<op::max>(out.data(), positions.data(), 5, none, none, 0, options));
    EXPECT(out.read() == std::vector<int>(15, empties ? INT_MIN : 7));
    EXPECT(positions.read() == std::vector<long long>(15, -1));
    const array<float> sums(std::vector<float>(15, 7));
    SUCCEEDS(
        scatter<op::exact_sum>(sums.data(), 5, none, static_cast<float*>(nullptr), 0, options));
    EXPECT(sums.read() == std::vector<float>(15, empties ? 0 : 7));
  }
}

}  // namespace
}  // namespace cusmith::testing
