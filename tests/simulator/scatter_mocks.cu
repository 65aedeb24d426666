// Scatters that run on devices which lack something, and the work that awkward inputs take.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cusmith/scatter.cuh>
#include <random>

#include "../device/scatter_support.cuh"
#include "mock_devices.hpp"

namespace cusmith::testing {
namespace {

/// Three ones for each of a table's first 1,000 cells, by a sum that needs scratch.
class needy_load {
 public:
  cudaError_t run(const tuning& tuned) const {
    return forced<op::exact_sum, float>(tuned, cells, 3000)
        .run(out_.data(), index_.data(), ones_.data());
  }

  bool has_each(float sum) const {
    std::vector<float> expected(1000, sum);
    expected.resize(cells);
    return out_.take() == expected;
  }

 private:
  static constexpr size_t cells = 40'000;

  array<int> index_{tabulate<int>(3000, [](size_t i) { return i % 1000; })};
  array<float> ones_{std::vector<float>(3000, 1)};
  array<float> out_{cells};
};

SCATTER_TEST("scatter works on a device without memory pools") {
  simulator::reset(simulator::mock_device_named("no_pools"));
  const needy_load load;
  const simulator::requests before = simulator::recorded();
  for_each_way<op::exact_sum>([&](const tuning& tuned) { return load.run(tuned); },
                              [&] { return load.has_each(3); });
  REQUIRE(simulator::recorded().allocations > before.allocations);
  SUCCEEDS(scatter_release_scratch());
  REQUIRE(simulator::recorded().bytes_held == before.bytes_held);
  SUCCEEDS(cudaGetLastError());
}

SCATTER_TEST("scatter reports a failed allocation, and leaves its table alone") {
  for (const char* const name : {"tiny", "no_pools"}) {
    const simulator::mock_device& roomy = simulator::mock_device_named(name);
    simulator::mock_device full = roomy;
    full.memory_gib = 0;
    simulator::reset(roomy);
    const needy_load load;
    tuning tuned;
    tuned.forced_method = method::partitioned;
    simulator::reset(full);
    REQUIRE(load.run(tuned) == cudaErrorMemoryAllocation);
    REQUIRE(load.has_each(0));
    simulator::reset(roomy);
    SUCCEEDS(load.run(tuned));
    REQUIRE(load.has_each(3));
  }
}

SCATTER_TEST(
    "a plan without long rows is one launch once it has been applied, if memory can be pinned") {
  for (const bool can_pin : {true, false}) {
    simulator::reset(simulator::mock_device_named(can_pin ? "tiny" : "no_pools"));
    constexpr size_t count = 5000;
    const array<float> ones(std::vector<float>(count, 1));
    const array<float> out(count);
    scatter_plan plan;
    SUCCEEDS(plan.build(count, cycle{count}, count));
    for (const bool is_known : {false, can_pin}) {
      simulator::recorded() = {};
      SUCCEEDS(scatter<op::add>(out.data(), plan, ones.data()));
      REQUIRE(simulator::recorded().launches.size() == (is_known ? 1 : 2));
      REQUIRE(simulator::recorded().allocations == (is_known ? 0 : 1));
      REQUIRE(out.take() == ones.read());
    }
  }
}

// An array in scratch that is short by a little for each tile overflows its padding only now.
SCATTER_TEST("scatter follows an input of many tiles that keeps changing its character") {
  constexpr size_t count = 600'013;
  constexpr size_t cells = 50'000;
  const changing_load load(cells, count);
  const array<int> index(load.indices);
  const array<float> values(load.terms);
  const array<float> out(cells);
  for (const way& each : scatter_ways(method_set::all)) {
    if (each.tuned.forced_method != method::partitioned) continue;
    INFO(each.name);
    require_success(forced<op::add, float>(each.tuned, cells, count)
                        .run(out.data(), index.data(), values.data()));
    REQUIRE(out.take() == load.sums);
  }
}

/// Sends 100 ones to each element of a table's last row, and one to each of the row before.
template <class T>
void check_last_rows(size_t cells, size_t width, T one, T hundred) {
  const device_memory out(detail::round_up(cells * width * sizeof(T), 4));
  T* const last_rows = out.as<T>() + (cells - 2) * width;
  const array<long long> index(
      tabulate<long long>(101, [=](size_t i) { return cells - (i == 7 ? 2 : 1); }));
  const array<T> ones(std::vector<T>(101 * width, one));
  const auto expected = tabulate<T>(2 * width, [=](size_t i) { return i < width ? one : hundred; });
  for (const way& each : scatter_ways(method_set::all)) {
    // The others visit the whole table, and so do a narrow float's totals.
    const bool is_direct = sizeof(T) == 1 && (each.tuned.forced_method == method::direct ||
                                              each.tuned.forced_method == method::chunked);
    if (!is_direct && each.name != std::string("hashed")) continue;
    INFO(each.name << ", " << cells << " rows of " << width);
    SUCCEEDS(cudaMemset(last_rows, 7, 2 * width * sizeof(T)));
    scatter_options options{width};
    options.initial = initial::replaced;
    require_success(forced<op::add, T>(each.tuned, cells, 101, options)
                        .run(out.as<T>(), index.data(), ones.data()));
    const auto found = out.download<T>(2 * width, (cells - 2) * width);
    REQUIRE(std::memcmp(found.data(), expected.data(), 2 * width * sizeof(T)) == 0);
  }
}

SCATTER_TEST("scatter reaches past 2^32 elements, in one window or several") {
  simulator::mock_device large = simulator::mock_device_named("tiny");
  large.memory_gib = 16;
  simulator::reset(large);
  for (const size_t width : {1, 48}) {
    const size_t cells = (size_t{1} << 32) / width + 9;
    check_last_rows<unsigned char>(cells, width, 1, 100);
    check_last_rows(cells, width, __nv_bfloat16(1.0F), __nv_bfloat16(100.0F));
  }
}

/// The simulator's count of steps stands for time, as it has every atomic and exchange.
template <class Op, class T>
double steps_of(size_t cells, const std::vector<int>& indices, const std::vector<T>& terms) {
  const array<T> out(cells);
  const array<int> index(indices);
  const array<T> values(terms);
  simulator::recorded() = {};
  SUCCEEDS(scatter<Op>(out.data(), cells, index.data(), values.data(), indices.size()));
  SUCCEEDS(cudaDeviceSynchronize());
  return static_cast<double>(simulator::recorded().steps);
}

SCATTER_TEST("a narrow sum takes about as many steps for every stride") {
  constexpr size_t count = 6000;
  const std::vector<__nv_bfloat16> ones(count, reinterpret<__nv_bfloat16, unsigned short>(0x3F80));
  const auto steps = [&](size_t stride) {
    const auto indices = tabulate<int>(count, [=](size_t i) { return i * stride; });
    return steps_of<op::add>(count * 2600, indices, ones);
  };
  const double usual = steps(900);
  // Fibonacci numbers are the worst strides for a hash that multiplies by the golden ratio.
  for (const size_t stride : {908, 512, 610, 987, 1024, 1597, 2584}) {
    INFO("stride " << stride);
    REQUIRE(steps(stride) <= 1.5 * usual);
  }
}

SCATTER_TEST("tiny terms and zeros take a sum about as many steps as ordinary terms") {
  constexpr size_t count = 20'000;
  std::minstd_rand random;
  for (const size_t cells : {64, 1'000'000}) {
    const auto indices = tabulate<int>(count, [&](size_t) { return random() % 64; });
    const auto steps = [&](float scale, unsigned int zeros_in_4) {
      return steps_of<op::add>(cells, indices, tabulate<float>(count, [&](size_t) {
                                 return random() % 4 < zeros_in_4 ? 0 : scale * (1 + random() % 9);
                               }));
    };
    INFO(cells << " cells");
    const double usual = steps(1, 0);
    REQUIRE(steps(1e-32F, 0) <= 4 * usual);
    REQUIRE(steps(1e-42F, 0) <= 4 * usual);
    REQUIRE(steps(1, 2) <= 1.1 * usual);
  }
}

SCATTER_TEST("rare outliers take an exact sum at most three times the steps") {
  constexpr size_t count = 40'000;
  std::minstd_rand random;
  for (const size_t cells : {100, 20'000}) {
    const auto indices = tabulate<int>(count, [&](size_t) { return random() % cells; });
    auto terms = tabulate<double>(count, [&](size_t) { return 1 + random() % 1000 / 7.0; });
    const double usual = steps_of<op::exact_sum>(cells, indices, terms);
    for (size_t i = 5000; i < count; i += 10'000) {
      terms[i] = std::ldexp(1.3, static_cast<int>(random() % 2000) - 1000);
    }
    INFO(cells << " cells");
    REQUIRE(steps_of<op::exact_sum>(cells, indices, terms) <= 3 * usual);
  }
}

}  // namespace
}  // namespace cusmith::testing
