// What a scatter promises whatever its variant: index types, iterators, sizes, errors and rounding.
#include <algorithm>
#include <cusmith/scatter/bf16.cuh>
#include <cusmith/scatter/f16.cuh>
#include <cusmith/scatter/f16x2.cuh>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/f64.cuh>
#include <cusmith/scatter/i32.cuh>
#include <cusmith/scatter/u8.cuh>
#include <random>
#include <vector>

#include "harness/cases.hpp"
#include "harness/device_memory.hpp"

#define EXPECT(...) expect_on_host((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define SUCCEEDS(...) EXPECT((__VA_ARGS__) == cudaSuccess)
#define SCATTER_TEST(name)                                                           \
  void CUSMITH_TEST_LOCAL(check_)(const test_case&, bool);                           \
  CUSMITH_TEST_ADD(CUSMITH_TEST_LOCAL(check_), {name, "", "", 0, nullptr, nullptr}); \
  void CUSMITH_TEST_LOCAL(check_)(const test_case&, bool)

namespace cusmith::testing {
namespace {

using detail::size_t;
using detail::scattering::method;
using detail::scattering::staging;

template <class T>
class array {
 public:
  /// Of zeros.
  explicit array(size_t count) : count_(count), memory_(detail::round_up(count * sizeof(T), 4)) {
    SUCCEEDS(cudaMemset(data(), 0, count * sizeof(T)));
  }
  array(const std::vector<T>& from) : array(from.size()) { memory_.upload(from); }

  T* data() const { return memory_.as<T>(); }

  std::vector<T> read(size_t first = 0, size_t most = ~size_t{0}) const {
    return memory_.download<T>(detail::smaller(count_ - first, most), first);
  }

 private:
  size_t count_;
  device_memory memory_;
};

template <class T>
struct constant {
  __device__ T operator[](std::ptrdiff_t) const { return value; }
  T value;
};

/// Gives `first + i % period * step`, through a proxy as some iterators do.
struct cycle {
  struct proxy {
    __device__ operator long long() const { return index; }
    long long index;
  };
  __device__ proxy operator[](std::ptrdiff_t i) const { return {first + i % period * step}; }
  long long period;
  long long step = 1;
  long long first = 0;
};

template <class Op, class T>
detail::scattering::call<Op, T> forced(method chosen, size_t cells, size_t count,
                                       size_t width = 1) {
  detail::scattering::tuning tuned;
  tuned.forced_method = chosen;
  return detail::scattering::call<Op, T>({cells, count, width, true, nullptr, 0, nullptr}, tuned);
}

constexpr method methods[] = {method::cached, method::copies, method::partitioned, method::rows,
                              method::ordered_rows};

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
  for (const method chosen : methods) {
    const array<int> out(100);
    SUCCEEDS(forced<op::add, int>(chosen, 100, 3001).run(out.data(), index.data(), ones.data()));
    EXPECT(out.read() == expected);
  }
}

SCATTER_TEST("scatter takes indices of any integer type") {
  check_index_type<signed char>(-1);
  check_index_type<unsigned short>(256);
  check_index_type<long long>((1LL << 32) + 5);
  check_index_type<long long>(-(1LL << 32));
  check_index_type<__uint128_t>((__uint128_t{1} << 64) + 5);
}

SCATTER_TEST("scatter takes iterators") {
  for (const method chosen : methods) {
    const array<int> out(30);
    SUCCEEDS(
        forced<op::add, int>(chosen, 10, 5000, 3).run(out.data(), cycle{10}, constant<int>{2}));
    EXPECT(out.read() == std::vector<int>(30, 1000));
  }
  const array<unsigned int> pairs(2);
  const auto one_and_two = reinterpret<__half2>(0x40003C00U);
  SUCCEEDS(scatter<op::max>(reinterpret_cast<__half2*>(pairs.data()), 2, cycle{1, 1, 1},
                            constant<__half2>{one_and_two}, 9));
  EXPECT(pairs.read() == std::vector<unsigned int>{0, 0x40003C00});
}

SCATTER_TEST("scatter follows a long input that keeps changing its character") {
  constexpr size_t count = (1 << 25) + 13;
  std::minstd_rand random;
  std::vector<float> terms(count);
  for (float& term : terms) term = static_cast<float>(random() % 3) - 1;
  const array<float> values(terms);
  for (const size_t cells : {30000, 1000000}) {
    std::vector<int> indices(count);
    std::vector<float> expected(cells);
    for (size_t i = 0; i < count; ++i) {
      const size_t phase = i / 3000000;
      const size_t drawn = random();
      const size_t skewed = (drawn / 32 % 65536 >> drawn % 17) * 31 + phase;
      const size_t kinds[] = {skewed, i / 20, skewed, drawn, drawn % 2 == 0 ? phase : drawn, i};
      indices[i] = static_cast<int>(kinds[phase % 6] % cells);
      expected[indices[i]] += terms[i];
    }
    const array<int> index(indices);
    const array<float> out(cells);
    SUCCEEDS(scatter<op::add>(out.data(), cells, index.data(), values.data(), count));
    EXPECT(out.read() == expected);
  }
}

SCATTER_TEST("scatter counts past 2^32 updates") {
  constexpr size_t count = (size_t{1} << 32) + 70;
  for (const long long cells : {7, 1 << 20}) {
    const array<int> out(cells);
    SUCCEEDS(scatter<op::add>(out.data(), cells, cycle{cells}, constant<int>{1}, count));
    std::vector<int> expected(cells, static_cast<int>(count / cells));
    for (size_t i = 0; i < count % cells; ++i) ++expected[i];
    EXPECT(out.read() == expected);
  }
}

SCATTER_TEST("scatter reaches past 2^32 cells") {
  constexpr long long step = 1LL << 31;
  const array<unsigned char> out(2 * step + 4);
  SUCCEEDS(scatter<op::add>(out.data(), 2 * step + 4, cycle{3, step, 1}, constant<unsigned char>{1},
                            30));
  for (int i = 0; i < 3; ++i) EXPECT(out.read(i * step, 3) == std::vector<unsigned char>{0, 10, 0});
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

/// 2^60, 1 and -2^60 in turn: any rounding on the way loses the ones.
template <class T>
struct cancelling {
  __device__ T operator[](std::ptrdiff_t i) const {
    return i % 3 == 1 ? T(1) : i % 3 == 0 ? T(0x1p60) : T(-0x1p60);
  }
};

SCATTER_TEST("an exact scatter has one result, for any table and from iterators") {
  // Neither is a multiple of 3, so each cell gets the three terms in turn.
  for (const size_t cells : {size_t{7}, size_t{1} << 20}) {
    for (int run = 0; run < (cells == 7 ? 20 : 1); ++run) {
      const array<double> out(cells);
      const size_t each = 3 * ((1 << 22) / cells);
      SUCCEEDS(scatter<op::exact_sum>(out.data(), cells, cycle{static_cast<long long>(cells)},
                                      cancelling<double>{}, each * cells));
      EXPECT(out.read() == std::vector<double>(cells, static_cast<double>(each) / 3));
    }
  }
}

/// Each of `triples` rows, which `row(i, random)` names, gets a term, a small integer and the
/// term's negation, far apart in the input. The public call must plan as `route` does.
template <class Row>
void check_exact_sums(size_t cells, size_t width, size_t triples,
                      const detail::scattering::tuning& route, Row row) {
  const size_t count = 3 * triples;
  detail::scattering::call<op::exact_sum, float> planned(
      {cells, count, width, false, nullptr, 0, nullptr}, route);
  EXPECT(scatter_scratch_bytes<op::exact_sum, float>(cells, count, {width}) ==
         planned.scratch_bytes());

  std::vector<float> expected(cells * width);
  for (size_t at = 0; at < expected.size(); ++at) expected[at] = static_cast<float>(at % 5);
  const array<float> out(expected);
  std::minstd_rand random;
  std::vector<int> indices(count);
  std::vector<float> terms(count * width);
  for (size_t i = 0; i < triples; ++i) {
    const size_t cell = row(i, random);
    indices[i] = indices[triples + i] = indices[2 * triples + i] = static_cast<int>(cell);
    for (size_t k = 0; k < width; ++k) {
      const float term = random() % 64 == 0 ? 0x1p60F : static_cast<float>(random() % 1000) / 7;
      const auto kept = static_cast<float>(1 + random() % 7);
      terms[i * width + k] = term;
      terms[(triples + i) * width + k] = kept;
      terms[(2 * triples + i) * width + k] = -term;
      expected[cell * width + k] += kept;
    }
  }
  const array<int> index(indices);
  const array<float> values(terms);
  SUCCEEDS(scatter<op::exact_sum>(out.data(), cells, index.data(), values.data(), count, {width}));
  EXPECT(out.read() == expected);
}

SCATTER_TEST("an exact scatter fills a dense table of 2^26 cells") {
  constexpr size_t cells = 1 << 26;
  check_exact_sums(
      cells, 1, (1 << 24) / 3 + 1, {method::automatic, staging::dense},
      [](size_t i, auto& random) { return i < 2 ? i * (cells - 1) : random() % cells; });
}

SCATTER_TEST("an exact scatter sums many rows of 128, of which one is hot") {
  check_exact_sums(5000, 128, 16411, {method::ordered_rows, staging::dense},
                   [](size_t i, auto& random) { return i % 2 == 0 ? 77 : random() % 5000; });
}

SCATTER_TEST("an exact scatter counts past 2^32 updates, in bounded scratch") {
  const array<float> out(5);
  SUCCEEDS(scatter<op::exact_sum>(out.data(), 5, cycle{5}, cancelling<float>{}, size_t{15} << 29));
  EXPECT(out.read() == std::vector<float>(5, 0x1p29F));
  EXPECT(scatter_scratch_bytes<op::exact_sum, double>(1 << 30, 1000) < 100000);
  for (int log_cells = 0; log_cells <= 32; log_cells += 2) {
    for (int log_count = 8; log_count <= 34; ++log_count) {
      for (const size_t width : {1, 3, 128, 5000}) {
        const size_t cells = size_t{1} << log_cells;
        const size_t count = size_t{1} << log_count;
        EXPECT(scatter_scratch_bytes<op::exact_sum, float>(cells, count, {width}) <= 1 << 30);
        EXPECT(scatter_scratch_bytes<op::exact_sum, double>(cells, count, {width}) <= 1 << 30);
      }
    }
  }
}

SCATTER_TEST("scatter's scratch follows the updates, and has a bound") {
  const auto bytes = [](size_t cells, size_t count, size_t width) {
    return scatter_scratch_bytes<op::add, __nv_bfloat16>(cells, count, {width});
  };
  EXPECT(bytes(1 << 30, 1000, 1) == 0);
  EXPECT(bytes(1 << 30, 100000, 1) < 32 * 100000);
  for (size_t cells = 1; cells <= size_t{1} << 36; cells *= 8) {
    for (size_t count = 1; count <= size_t{1} << 36; count *= 8) {
      for (const size_t width : {1, 3, 128, 3000000}) {
        EXPECT(bytes(cells, count, width) <= size_t{1} << 30);
        EXPECT(bytes(cells, count, width) / count / width <= 128 + (1 << 16) / count);
      }
    }
  }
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
  for (const method chosen : methods) {
    SUCCEEDS(forced<op::add, int>(chosen, 0, 4).run(none, ones.data(), ones.data()));
  }
  const array<float> terms(4);
  for (const method chosen : {method::copies, method::partitioned, method::ordered_rows}) {
    SUCCEEDS(forced<op::exact_sum, float>(chosen, 0, 4).run(nullptr, ones.data(), terms.data()));
  }
  const array<long long> positions(4);
  SUCCEEDS(scatter_arg<op::max>(ones.data(), positions.data(), 4, none, none, 0));
  EXPECT(positions.read() == std::vector<long long>(4, -1));
}

SCATTER_TEST("scatter reports a failed allocation, and leaves its table alone") {
  // Without a limit on scratch, these updates would stage more than any device has.
  detail::scattering::tuning unbounded;
  unbounded.scratch_share = size_t{1} << 50;
  unbounded.forced_staging = staging::dense;
  // The table is said to be huge, so it comes after the indices and the terms, not to overlap them.
  std::vector<unsigned short> image(16);
  std::fill_n(&image[8], 4, 0x3C00);
  const array<unsigned short> memory(image);
  auto* const index = reinterpret_cast<int*>(memory.data());
  auto* const terms = reinterpret_cast<__half*>(memory.data() + 8);
  __half* const out = terms + 4;
  detail::scattering::call<op::add, __half> greedy(
      {size_t{1} << 44, 4, 1, false, nullptr, 0, nullptr}, unbounded);
  EXPECT(greedy.run(out, index, terms) == cudaErrorMemoryAllocation);
  EXPECT(memory.read() == image);
  // The runtime still remembers that error, which is not the next call's.
  SUCCEEDS(scatter<op::add>(out, 4, index, terms, 4));
  EXPECT(memory.read(12)[0] == 0x4400);
  static_cast<void>(cudaGetLastError());
  SUCCEEDS(scatter_release_scratch());
}

}  // namespace
}  // namespace cusmith::testing
