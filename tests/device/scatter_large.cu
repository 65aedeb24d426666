// Scatters that are too large for the simulator.
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/f64.cuh>
#include <cusmith/scatter/i32.cuh>
#include <cusmith/scatter/u64.cuh>
#include <cusmith/scatter/u8.cuh>
#include <random>

#include "scatter_support.cuh"

namespace cusmith::testing {
namespace {

SCATTER_TEST("scatter follows a long input that keeps changing its character") {
  constexpr size_t count = (1 << 25) + 13;
  for (const size_t cells : {30000, 1000000}) {
    const changing_load load(cells, count);
    const array<int> index(load.indices);
    const array<float> values(load.terms);
    const array<float> out(cells);
    SUCCEEDS(scatter<op::add>(out.data(), cells, index.data(), values.data(), count));
    EXPECT(out.read() == load.sums);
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
/// term's negation, far apart in the input.
template <class Row>
void check_exact_sums(size_t cells, size_t width, size_t triples, Row row) {
  const size_t count = 3 * triples;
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
  check_exact_sums(cells, 1, (1 << 24) / 3 + 1, [](size_t i, auto& random) {
    return i < 2 ? i * (cells - 1) : random() % cells;
  });
}

SCATTER_TEST("an exact scatter sums many rows of 128, of which one is hot") {
  check_exact_sums(5000, 128, 16411,
                   [](size_t i, auto& random) { return i % 2 == 0 ? 77 : random() % 5000; });
}

SCATTER_TEST("an exact scatter counts past 2^32 updates, in bounded scratch") {
  const array<float> out(5);
  SUCCEEDS(scatter<op::exact_sum>(out.data(), 5, cycle{5}, cancelling<float>{}, size_t{15} << 29));
  EXPECT(out.read() == std::vector<float>(5, 0x1p29F));
}

SCATTER_TEST("a plan takes as many updates as it says, and gathers rows past 2^32") {
  constexpr long long most = (1LL << 32) - (1 << 24);
  const array<long long> offsets(std::vector<long long>{0, most - 3, most});
  scatter_plan plan;
  SUCCEEDS(plan.build_from_offsets(2, offsets.data(), most));
  const array<unsigned long long> counts(2);
  SUCCEEDS(scatter<op::add>(counts.data(), plan, 1));
  EXPECT(counts.take() == std::vector<unsigned long long>{most - 3, 3});

  constexpr size_t x_rows = (size_t{1} << 32) + 4;
  const array<unsigned char> x(x_rows);
  SUCCEEDS(cudaMemset(x.data() + x_rows - 1, 5, 1));
  SUCCEEDS(scatter<op::add>(counts.data(), plan,
                            gather(x.data(), x_rows, constant<size_t>{x_rows - 1})));
  EXPECT(counts.take() == std::vector<unsigned long long>{5 * (most - 3), 15});
}

}  // namespace
}  // namespace cusmith::testing
