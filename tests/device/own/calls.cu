// A config's own types from every source of terms, with results that are known by other means.
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/moments.cuh>
#include <cusmith/scatter/narrow.cuh>
#include <cusmith/scatter/summary.cuh>
#include <cusmith/traits.cuh>

#include "../scatter_support.cuh"

namespace cusmith::testing {
namespace {

static_assert(has_scatter<op::merge, stats::Moments> && !has_reducer<op::merge, stats::Moments>);
static_assert(has_reducer<op::merge, summary> && !has_atomic<op::merge, summary>);
static_assert(has_atomic<op::widest, float> && !is_native<op::widest, float>);
static_assert(has_scatter<op::widest, double> && !has_scatter<op::times, double>);
static_assert(sizeof(summary) == 24 && offsetof(summary, low) == 12);

constexpr size_t cells = 700;
constexpr size_t count = 9 * cells;

/// Each cell gets the numbers 0 to 8, plus the column.
struct numbered {
  __device__ stats::Moments operator()(size_t i, size_t k) const {
    const size_t number = i / cells + k;
    return stats::of(static_cast<double>(number));
  }
};

bool all_close(const std::vector<stats::Moments>& found, size_t width, stats::Moments first) {
  for (size_t at = 0; at < found.size(); ++at) {
    const double mean = first.mean + static_cast<double>(at % width);
    if (!stats::close(found[at], {first.count, mean, first.squares})) return false;
  }
  return !found.empty();
}

SCATTER_TEST("scatter of a struct from a function, in rows") {
  const array<stats::Moments> out(3 * cells);
  scatter_options options;
  options.width = 3;
  for (const way& each : scatter_ways(method_set::of_records_without_atomics)) {
    SUCCEEDS(forced<op::merge, stats::Moments>(each.tuned, cells, count, options)
                 .run(out.data(), cycle{cells}, terms(numbered{})));
    EXPECT(all_close(out.take(), 3, {9, 4, 60}));
  }
}

SCATTER_TEST("scatter of gathered structs, of which one is missing") {
  const array<stats::Moments> rows(std::vector{stats::of(1), stats::of(2), stats::of(6)});
  const array<int> from(tabulate<int>(count, [](size_t i) { return i / cells % 4; }));
  const array<stats::Moments> out(cells);
  scatter_options options;
  options.skip_out_of_range = true;
  const auto values = gather(rows.data(), 3, from.data());
  for (const way& each : scatter_ways(method_set::of_records_without_atomics)) {
    SUCCEEDS(forced<op::merge, stats::Moments>(each.tuned, cells, count, options)
                 .run(out.data(), cycle{cells}, values));
    EXPECT(all_close(out.take(), 1, {7, 19.0 / 7, 83 - 19.0 * 19 / 7}));
  }
}

SCATTER_TEST("scatter of a constant aggregate, from its identity") {
  const array<summary> out(cells + 1);
  scatter_options options;
  options.initial = initial::ignored;
  SUCCEEDS(scatter<op::merge>(out.data(), cells + 1, cycle{cells}, summary{0.5, 1, {2, -0.0F, NAN}},
                              count, options));
  const std::vector<summary> found = out.read();
  EXPECT(found[0].total == 4.5 && found[0].rows == 9 && found[0].low[0] == 2);
  EXPECT(std::signbit(found[0].low[1]) && std::isnan(found[0].low[2]));
  const summary empty = found[cells];
  EXPECT(empty.total == 0 && !std::signbit(empty.total) && empty.rows == 0);
  EXPECT(empty.low[0] == INFINITY && empty.low[2] == INFINITY);
}

SCATTER_TEST("an aggregate's f16 sum doesn't stall at 2,048") {
  const array<narrow> out(1);
  narrow one = narrow::identity();
  one.sum = reinterpret<__half>(static_cast<unsigned short>(0x3C00));
  for (const way& each : scatter_ways(method_set::of_records_without_atomics)) {
    SUCCEEDS(forced<op::merge, narrow>(each.tuned, 1, 8192).run(out.data(), cycle{1}, one));
    EXPECT(as_word(out.take()[0].sum) == 0x7000);
  }
}

SCATTER_TEST("a user's operation takes narrower values and weights") {
  const array<short> values(std::vector<short>{3, -4, 2});
  const array<float> weights(std::vector<float>{1, 0.5, -2});
  const array<float> out(1);
  SUCCEEDS(
      scatter<op::widest>(out.data(), 1, cycle{1}, weighted(values.data(), weights.data()), 2));
  EXPECT(out.take()[0] == 3);
  SUCCEEDS(scatter<op::widest>(out.data(), 1, cycle{1}, values.data(), 3));
  EXPECT(out.take()[0] == -4);
}

}  // namespace
}  // namespace cusmith::testing
