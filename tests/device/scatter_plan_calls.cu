// What a plan promises beyond its results, which the generated cases check for every variant.
#undef CUSMITH_NO_CUB

#include <algorithm>
#include <cmath>
#include <cusmith/scatter/f32.cuh>
#include <cusmith/scatter/i32.cuh>

#include "scatter_support.cuh"

namespace cusmith::testing {
namespace {

using numbers = std::vector<unsigned int>;

numbers read(const unsigned int* on_device, size_t count) {
  numbers found(count);
  SUCCEEDS(
      cudaMemcpy(found.data(), on_device, count * sizeof(unsigned int), cudaMemcpyDeviceToHost));
  return found;
}

scatter_options skipping() {
  scatter_options options;
  options.skip_out_of_range = true;
  return options;
}

/// Sums each row's update numbers.
std::vector<float> sums_by(const scatter_plan& plan, const scatter_options& options = {}) {
  const array<float> values(tabulate<float>(plan.count(), [](size_t i) { return i; }));
  const array<float> out(plan.cells());
  SUCCEEDS(scatter<op::add>(out.data(), plan, values.data(), options));
  return out.read();
}

SCATTER_TEST("a plan has its offsets and a stable order, with skipped updates last") {
  // The table's size is a power of two, so a skipped update's row takes one more bit.
  const array<long long> index(std::vector<long long>{3, 1, -1, 3, 1LL << 32, 0, 4, 3});
  scatter_plan plan;
  SUCCEEDS(plan.build(4, index.data(), 8, skipping()));
  SUCCEEDS(cudaMemset(index.data(), 0, 8 * sizeof(long long)));
  EXPECT(plan.cells() == 4 && plan.count() == 8);
  EXPECT(read(plan.offsets(), 5) == numbers{0, 1, 2, 2, 5});
  EXPECT(read(plan.order(), 8) == numbers{5, 1, 0, 3, 7, 2, 4, 6});
  EXPECT(sums_by(plan) == std::vector<float>{5, 1, 0, 10});

  SUCCEEDS(plan.build(3, cycle{3}, 7));
  EXPECT(sums_by(plan) == std::vector<float>{9, 5, 7});
}

template <class Integer>
void check_offsets() {
  const array<Integer> offsets(std::vector<Integer>{1, 3, 3, 6});
  scatter_plan plan;
  SUCCEEDS(plan.build_from_offsets(3, offsets.data(), 7));
  SUCCEEDS(cudaMemset(offsets.data(), 0, 4 * sizeof(Integer)));
  EXPECT(plan.order() == nullptr);
  EXPECT(read(plan.offsets(), 4) == numbers{1, 3, 3, 6});
  EXPECT(sums_by(plan) == std::vector<float>{3, 0, 12});
}

SCATTER_TEST("offsets have any integer type, and needn't cover all the updates") {
  check_offsets<signed char>();
  check_offsets<unsigned short>();
  check_offsets<unsigned long long>();
  scatter_plan plan;
  SUCCEEDS(plan.build_from_offsets(2, cycle{9, 2}, 4));
  EXPECT(sums_by(plan) == std::vector<float>{1, 5});
}

SCATTER_TEST("a plan can be built from its own offsets, and moved") {
  scatter_plan plan;
  SUCCEEDS(plan.build(3, cycle{3}, 7));
  SUCCEEDS(plan.build_from_offsets(3, plan.offsets(), 7));
  scatter_plan moved = std::move(plan);
  EXPECT(sums_by(moved) == std::vector<float>{3, 7, 11});
  // NOLINTNEXTLINE(bugprone-use-after-move)
  EXPECT(plan.cells() == 0 && plan.offsets() == nullptr);
  SUCCEEDS(plan.build(1, cycle{1}, 3));
  moved = std::move(plan);
  EXPECT(sums_by(moved) == std::vector<float>{3});
}

SCATTER_TEST("a plan may have no updates, or no rows") {
  scatter_plan plan;
  SUCCEEDS(plan.build(2, static_cast<const int*>(nullptr), 0));
  EXPECT(read(plan.offsets(), 3) == numbers{0, 0, 0});
  const array<int> best(std::vector<int>{7, 7});
  const array<long long> positions(2);
  SUCCEEDS(
      scatter_arg<op::max>(best.data(), positions.data(), plan, static_cast<const int*>(nullptr)));
  EXPECT(best.read() == std::vector<int>{7, 7} &&
         positions.read() == std::vector<long long>{-1, -1});
  const array<float> out(std::vector<float>{7, 7});
  const float* const none = nullptr;
  scatter_options options;
  options.initial = initial::ignored;
  SUCCEEDS(scatter<op::add>(out.data(), plan, none, options));
  EXPECT(out.read() == std::vector<float>{0, 0});

  SUCCEEDS(plan.build(0, cycle{3}, 5, skipping()));
  EXPECT(read(plan.offsets(), 1) == numbers{0});
  SUCCEEDS(scatter<op::add>(static_cast<float*>(nullptr), plan, 1));
}

SCATTER_TEST("a plan keeps to the memory and the scratch that it is given") {
  constexpr size_t cells = 50;
  constexpr size_t count = 3000;
  const size_t bytes = scatter_plan::memory_bytes(cells, count);
  const size_t scratch_bytes = scatter_plan::build_scratch_bytes(cells, count);
  const array<char> memory(1 + bytes + scratch_bytes);
  scatter_options options;
  options.scratch = memory.data() + 1 + bytes;
  options.scratch_bytes = scratch_bytes - 1;
  scatter_plan plan(memory.data() + 1, bytes);
  EXPECT(plan.build(cells, cycle{1}, count, options) == cudaErrorInvalidValue);
  options.scratch_bytes = scratch_bytes;
  SUCCEEDS(plan.build(cells, cycle{1}, count, options));
  const auto* const offsets = reinterpret_cast<const char*>(plan.offsets());
  EXPECT(offsets > memory.data() && offsets < memory.data() + bytes);

  // A refusal leaves the plan as it was.
  EXPECT(plan.build(cells, cycle{1}, 2 * count) == cudaErrorInvalidValue);
  EXPECT(plan.build_from_offsets(cells, plan.offsets(), count) == cudaErrorInvalidValue);
  EXPECT(plan.count() == count && sums_by(plan)[0] == count * (count - 1) / 2.0);
}

SCATTER_TEST("a plan's memory is within its stated bound") {
  for (const size_t cells : {0, 1, 1000, 1'000'000, 2'000'000'000}) {
    for (const size_t count : {0, 1, 1000, 1'000'000, 2'000'000'000}) {
      EXPECT(scatter_plan::memory_bytes(cells, count) <=
             4 * cells + 16 * std::min(cells, count) + 6 * count + 1024);
    }
  }
}

SCATTER_TEST("bad arguments for a plan are refused") {
  const array<float> floats(8);
  const array<int> from(4);
  float* const out = floats.data();
  scatter_plan plan;
  EXPECT(scatter<op::add>(out, plan, 1) == cudaErrorInvalidValue);
  const int* const null = nullptr;
  EXPECT(plan.build(4, null, 1) == cudaErrorInvalidValue);
  EXPECT(plan.build_from_offsets(0, null, 0) == cudaErrorInvalidValue);
  EXPECT(plan.build(size_t{1} << 32, cycle{1}, 1) == cudaErrorInvalidValue);
  EXPECT(plan.build_from_offsets(1, cycle{2}, size_t{1} << 32) == cudaErrorInvalidValue);

  SUCCEEDS(plan.build(4, cycle{4}, 4));
  const auto both_refuse = [&](const auto& values) {
    return scatter<op::add>(out, plan, values) == cudaErrorInvalidValue &&
           scatter<op::add>(out, 4, from.data(), values, 4) == cudaErrorInvalidValue;
  };
  EXPECT(both_refuse(gather(out + 3, 2, from.data(), out + 4)));
  EXPECT(both_refuse(gather(out + 4, 2, from.data(), out + 3)));
  EXPECT(both_refuse(gather(out + 4, 2, static_cast<int*>(nullptr), out + 4)));
  EXPECT(both_refuse(gather(out + 4, ~size_t{0}, from.data(), out + 4)));
  EXPECT(floats.read() == std::vector<float>(8));
}

/// Rows of every length up to a third of the updates, with terms whose sums all round.
struct rounding_load {
  static constexpr size_t cells = 300;
  static constexpr size_t count = 6000;
  static constexpr size_t x_rows = 97;

  explicit rounding_load(size_t its_width) : width(its_width) {}

  template <class Values>
  std::vector<float> sums(const scatter_plan& plan, Values values, scatter_options options,
                          size_t lead = 0) const {
    const array<float> out(cells * width + lead);
    options.width = width;
    SUCCEEDS(scatter<op::add>(out.data() + lead, plan, values, options));
    return out.read(lead);
  }

  size_t width;
  std::minstd_rand random;
  std::vector<int> to = tabulate<int>(
      count, [&](size_t i) { return i % 3 == 0 ? 7 : random() % cells >> random() % 6; });
  std::vector<int> from = tabulate<int>(count, [&](size_t) { return random() % x_rows; });
  std::vector<float> weights = tabulate<float>(count, [&](size_t) { return std::sin(random()); });
  std::vector<float> x =
      tabulate<float>(x_rows * width, [&](size_t) { return std::tan(random()); });
};

SCATTER_TEST("a plan gives the same bits, whatever the source, the scratch and the alignment") {
  for (const size_t width : {1, 3, 8, 37, 80}) {
    const rounding_load load(width);
    const array<int> to(load.to);
    const array<int> from(load.from);
    const array<float> weights(load.weights);
    const array<float> x(load.x);
    const auto gathered = gather(x.data(), load.x_rows, from.data(), weights.data());
    scatter_plan plan;
    SUCCEEDS(plan.build(load.cells, to.data(), load.count));
    const std::vector<float> first = load.sums(plan, gathered, {});
    EXPECT(load.sums(plan, gathered, {}) == first);
    EXPECT(load.sums(plan, gathered, {}, 1) == first);

    const array<float> stored(tabulate<float>(load.count * width, [&](size_t at) {
      return load.weights[at / width] * load.x[load.from[at / width] * width + at % width];
    }));
    EXPECT(load.sums(plan, stored.data(), {}) == first);

    scatter_options cramped;
    cramped.scratch_bytes =
        scatter_scratch_bytes<op::add, float>(plan, {std::min<size_t>(width, 2)}) + 4096;
    const array<char> scratch(cramped.scratch_bytes);
    cramped.scratch = scratch.data();
    EXPECT(load.sums(plan, gathered, cramped) == first);

    const numbers order = read(plan.order(), load.count);
    const array<int> sorted_from(
        tabulate<int>(load.count, [&](size_t i) { return load.from[order[i]]; }));
    const array<float> sorted_weights(
        tabulate<float>(load.count, [&](size_t i) { return load.weights[order[i]]; }));
    scatter_plan second;
    SUCCEEDS(second.build_from_offsets(load.cells, plan.offsets(), load.count));
    EXPECT(load.sums(second,
                     gather(x.data(), load.x_rows, sorted_from.data(), sorted_weights.data()),
                     {}) == first);
  }
}

SCATTER_TEST("a split row adds to its old value once, whatever its width") {
  constexpr size_t count = 1100;
  const array<int> index(std::vector<int>(count, 0));
  scatter_plan plan;
  SUCCEEDS(plan.build(1, index.data(), count));
  for (size_t width = 1; width <= 34; ++width) {
    const array<float> ones(std::vector<float>(count * width, 1));
    const array<float> out(std::vector<float>(width, 1));
    SUCCEEDS(scatter<op::add>(out.data(), plan, ones.data(), {width}));
    EXPECT(out.read() == std::vector<float>(width, count + 1));
  }
}

SCATTER_TEST("a graph can build a plan and apply it, for indices that change") {
  constexpr size_t count = 1000;
  const array<int> index(tabulate<int>(count, [](size_t i) { return i; }));
  const array<float> ones(std::vector<float>(count, 1));
  const array<float> out(count);
  scatter_options options;
  SUCCEEDS(cudaStreamCreate(&options.stream));
  scatter_plan plan;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  SUCCEEDS(cudaStreamBeginCapture(options.stream, cudaStreamCaptureModeGlobal));
  SUCCEEDS(plan.build(count, index.data(), count, options));
  SUCCEEDS(scatter<op::add>(out.data(), plan, ones.data(), options));
  SUCCEEDS(cudaStreamEndCapture(options.stream, &graph));
  SUCCEEDS(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  for (const float in_first_row : {1.0F, 1000.0F}) {
    SUCCEEDS(cudaGraphLaunch(executable, options.stream));
    EXPECT(out.take()[0] == in_first_row);
    SUCCEEDS(scatter<op::add>(out.data(), plan, ones.data(), options));
    EXPECT(out.take()[0] == in_first_row);
    SUCCEEDS(cudaMemset(index.data(), 0, count * sizeof(int)));
  }
  SUCCEEDS(cudaGraphExecDestroy(executable));
  SUCCEEDS(cudaGraphDestroy(graph));
  SUCCEEDS(cudaStreamDestroy(options.stream));
}

}  // namespace
}  // namespace cusmith::testing
