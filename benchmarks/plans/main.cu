// The benchmark of plans and gathered rows. `--help` gives its options.
#include <cstdio>
#include <regex>

#include "../options.cuh"
#include "../scatter/load.cuh"
#include "product.cuh"

namespace bench {

constexpr const char* usage =
    R"(Checks and times plans and gathered rows beside their peers, and prints CSV.

  --data FOLDER   index files (*.i32): little-endian int32, the table's size and then the indices
  --seed N        of the drawn graphs; by default 1
  --filter REGEX  only the loads whose "WORK, PATTERN" matches
  --no-peers      time only cusmith
)";

constexpr std::size_t widths[] = {8, 16, 32, 67, 128, 200, 512};
/// The peer with atomics counts its threads in 32 bits.
constexpr std::size_t most_terms = 4'000'000'000;

struct settings {
  std::string data;
  unsigned int seed = 1;
  std::regex filter{""};
  bool with_peers = true;
  bool helps = false;
};

/// Fills the arrays of a product. They last until the next call.
template <class T, class Weight>
product<T, Weight> make_product(const graph& of, std::size_t width, bool gathers,
                                bool is_weighted) {
  static reused_memory out, x, weights, sorted_weights;
  const std::size_t elements = (gathers ? of.sources : of.count()) * width;
  T* const rows = x.get<T>(elements);
  for_each(elements, [=] __device__(std::size_t i) { rows[i] = uniform(i); });
  Weight* const own = is_weighted ? weights.get<Weight>(of.count()) : nullptr;
  Weight* const sorted = is_weighted ? sorted_weights.get<Weight>(of.count()) : nullptr;
  if (is_weighted) {
    for_each(of.count(), [=, order = of.order.data()] __device__(std::size_t i) {
      own[i] = uniform(~i);
      sorted[i] = uniform(~static_cast<std::size_t>(order[i]));
    });
  }
  return {of, width, gathers, out.get<T>(of.rows * width), rows, own, sorted};
}

/// Gives the test of whether `out` has the product, within what its roundings could add up to.
template <class T, class Weight>
std::function<bool()> check_of(const product<T, Weight>& given) {
  static reused_memory sums;
  static const device_array<int> wrong(1);
  const std::size_t width = given.width;
  const std::size_t elements = given.of.rows * width;
  double* const right = sums.zeros<double>(elements);
  // A thread takes a stretch of the sorted updates, so that a busy row gets few atomics.
  constexpr std::size_t stretch = 64;
  const std::size_t count = given.of.count();
  for_each(
      (count + stretch - 1) / stretch * width,
      [=, to = given.of.to.data(), from = given.gathers ? given.of.from.data() : nullptr,
       order = given.of.order.data(), x = given.x,
       weights = given.weights] __device__(std::size_t number) {
        const std::size_t end = min(number / width * stretch + stretch, count);
        double sum = 0;
        for (std::size_t at = number / width * stretch; at < end; ++at) {
          const int i = order[at];
          sum += static_cast<double>(x[(from != nullptr ? from[i] : i) * width + number % width]) *
                 (weights != nullptr ? static_cast<double>(weights[i]) : 1);
          if (at + 1 < end && to[order[at + 1]] == to[i]) continue;
          atomicAdd(right + to[i] * width + number % width, sum);
          sum = 0;
        }
      });
  const auto compare = [=, out = given.out, offsets = given.of.offsets.data(),
                        flag = wrong.data()] __device__(std::size_t at) {
    const double terms = offsets[at / width + 1] - offsets[at / width];
    const double slack = fabs(right[at]) * (sizeof(T) == 2 ? 0x1p-8 : 0) + terms * 0x1p-21;
    if (!(fabs(static_cast<double>(out[at]) - right[at]) <= slack)) *flag = 1;
  };
  return [=] {
    wrong.clear();
    for_each(elements, compare);
    return wrong.to_host()[0] == 0;
  };
}

class runner {
 public:
  explicit runner(const settings& asked) : asked_(asked) {}

  /// False if a load failed. The others still run.
  bool run() {
    for_each_graph(asked_.data, asked_.seed, [this](const graph& each) { gather_rows(each); });
    for (const std::size_t for_each_token : {2, 4, 8}) {
      const graph routed = experts(8192, for_each_token, asked_.seed);
      for (const std::size_t width : {2048, 4096, 7168}) {
        run<bf16, float>("planned experts", routed, width, false, true, combine_by_plan,
                         read_and_write);
        run<bf16, float>("unplanned experts", routed, width, false, true, combine_without_plan,
                         read_and_write);
      }
    }
    for_each_assembly(asked_.data, asked_.seed, [this](const graph& each) {
      run<double, double>("planned assembly", each, 1, false, false, assemble_by_plan,
                          assemble_by_hand);
      build(each);
    });
    for_each_segmentation(asked_.seed, [this](const graph& each) {
      run<float, float>("planned offsets", each, 1, false, false, sum_by_offsets,
                        cub_segmented_sum);
    });
    return passed_;
  }

 private:
  static std::vector<contender> as_list(const contender& one) { return {one}; }
  static std::vector<contender> as_list(const std::vector<contender>& all) { return all; }

  bool wants(const std::string& work, const std::string& pattern) const {
    return std::regex_search(work + ", " + pattern, asked_.filter);
  }

  void gather_rows(const graph& each) {
    const auto by_plans = [](bool exact) {
      return [=](const auto& given) { return gather_by_plans(given, exact); };
    };
    for (const std::size_t width : widths) {
      if (each.count() * width > most_terms) continue;
      run<float, float>("planned f32", each, width, true, true, by_plans(false), cusparse<float>);
      run<float, float>("planned exact_sum", each, width, true, true, by_plans(true),
                        cusparse<float>);
      run<bf16, bf16>("planned bf16", each, width, true, true, by_plans(false), cusparse<bf16>);
      run<float, float>("unplanned f32", each, width, true, true, gather_without_plan,
                        gather_by_atomics);
    }
    run<float, float>("planned vector", each, 1, true, true, by_plans(false), cusparse<float>);
    build(each);
  }

  void build(const graph& each) const {
    if (!wants("planning", each.name)) return;
    const std::vector<contender> both = {build_plan(each), cub_sort(each)};
    both.back().launch();
    race(
        "planning", each.name, [] {}, both);
  }

  template <class T, class Weight, class Ours, class Peers>
  void run(const std::string& work, const graph& of, std::size_t width, bool gathers,
           bool is_weighted, Ours ours, Peers peers) try {
    const std::string pattern = of.name + (width == 1 ? "" : ", rows of " + std::to_string(width));
    if (!wants(work, pattern)) return;
    const auto given = make_product<T, Weight>(of, width, gathers, is_weighted);
    const std::function<bool()> is_right = check_of(given);
    const auto reset = [&] { require(cudaMemsetAsync(given.out, 0, of.rows * width * sizeof(T))); };
    std::vector<contender> contenders = ours(given);
    const auto gives_product = [&](const contender& each) {
      reset();
      each.launch();
      return is_right();
    };
    for (const contender& each : contenders)
      require(gives_product(each), work + " by " + each.name + " is wrong on " + pattern);
    for (const contender& peer :
         asked_.with_peers ? as_list(peers(given)) : std::vector<contender>()) {
      // A peer may round a narrow sum several times, and the limit computes none.
      if (gives_product(peer) || sizeof(T) == 2) {
        contenders.push_back(peer);
      } else {
        std::printf("# %s is left out, as it is wrong on %s\n", peer.name.c_str(), pattern.c_str());
      }
    }
    require(gives_product(contenders.front()),
            work + " on " + pattern + " is wrong once its peers have run");
    race(work, pattern, reset, contenders);
  } catch (const std::exception& error) {
    print_failure(error.what());
    passed_ = false;
    cudaGetLastError();
    // After a kernel's fault, nothing more can run in this process.
    require(cudaDeviceSynchronize());
  }

  const settings& asked_;
  bool passed_ = true;
};

}  // namespace bench

int main(int argc, char** argv) try {
  bench::settings asked;
  bench::parse_options(
      {argv + 1, argv + argc},
      {{"--data", [&](const std::string& value) { asked.data = value; }},
       {"--seed", [&](const std::string& value) { asked.seed = bench::number_of(value); }},
       {"--filter", [&](const std::string& value) { asked.filter = value; }}},
      {{"--no-peers", [&] { asked.with_peers = false; }}, {"--help", [&] { asked.helps = true; }}});
  if (asked.helps) return std::fputs(bench::usage, stdout) < 0 ? 1 : 0;
  bench::print_heading();
  return bench::runner(asked).run() ? 0 : 1;
} catch (const std::exception& error) {
  bench::print_failure(error.what());
  return 1;
}
