// Runs a scatter's loads by every method and by plans, with scratch of any size, on two streams and
// in a graph.
#include <cuda_runtime_api.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "scatter_arrays.hpp"
#include "scatter_folds.hpp"

namespace cusmith::testing {
namespace {

std::map<std::string, scatter_call>& calls() {
  static std::map<std::string, scatter_call> by_name;
  return by_name;
}

class stream {
 public:
  stream() { require_success(cudaStreamCreate(&handle_)); }
  stream(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle_); }
  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

/// CUSMITH_TEST_SAMPLE=N makes only one check in N, for a slow device such as a simulated one.
std::size_t sampling_period() {
  const char* const setting = std::getenv("CUSMITH_TEST_SAMPLE");
  return setting != nullptr ? std::max(std::stoul(setting), 1UL) : 1;
}

/// The checks of one load, with the old values taken in one way.
class load_check {
 public:
  load_check(const scatter_subject& subject, const scatter_load& load, old_value old,
             const scatter_oracle& right)
      : call_(subject.call),
        old_(old),
        right_(right),
        arrays_{{subject, load, 0}, {subject, load, 1}} {}

  bool is_served(const tuning& tuned) const {
    scatter_job question = arrays_[0].job(old_, &tuned);
    question.out = nullptr;
    return call_.run(question) == cudaSuccess;
  }

  void make_plans(const tuning* tuned) {
    for (loaded& arrays : arrays_) arrays.make_plan(call_, tuned);
  }

  void run(const tuning* tuned, bool aligned) const {
    INFO((aligned ? "aligned arrays" : "arrays that are not aligned"));
    const loaded& arrays = arrays_[aligned ? 0 : 1];
    scatter_job work = arrays.job(old_, tuned);
    require_success(call_.run(work));
    arrays.check(right_);
  }

  /// One stream has scratch of just the stated size, at an odd address. The other allocates its
  /// own.
  void run_on_streams(const tuning* tuned) const {
    INFO("on two streams");
    const stream streams[2];
    scatter_job first = arrays_[0].job(old_, tuned, streams[0]);
    scatter_job second = arrays_[1].job(old_, tuned, streams[1]);
    const device_bytes scratch = give_scratch(first, stated_scratch(tuned));
    require_success(call_.run(first));
    require_success(call_.run(second));
    for (const loaded& arrays : arrays_) arrays.check(right_);
    require_intact(scratch);
  }

  /// Given `sixteenths` of the stated scratch, a call works or refuses. It may refuse only less
  /// than all of it.
  void run_with_scratch(const tuning* tuned, std::size_t sixteenths) const {
    const std::size_t stated = stated_scratch(tuned);
    const std::size_t bytes = stated * sixteenths / 16;
    INFO(bytes << " bytes of scratch, of the " << stated << " stated");
    scatter_job work = arrays_[0].job(old_, tuned);
    const device_bytes scratch = give_scratch(work, bytes);
    const cudaError_t status = call_.run(work);
    const bool refused =
        status == cudaErrorInvalidValue || (status == cudaErrorNotSupported && tuned != nullptr);
    if (refused && bytes < stated) {
      REQUIRE(arrays_[0].is_unchanged());
    } else {
      require_success(status);
      arrays_[0].check(right_);
    }
    require_intact(scratch);
  }

  void run_in_graph(const tuning* tuned) const {
    INFO("in a graph");
    const stream captured;
    scatter_job work = arrays_[0].job(old_, tuned, captured);
    cudaGraph_t graph = nullptr;
    require_success(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    const cudaError_t status = call_.run(work);
    require_success(cudaStreamEndCapture(captured, &graph));
    require_success(status);
    cudaGraphExec_t executable = nullptr;
    require_success(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    REQUIRE(arrays_[0].is_unchanged());
    for (int replay = 0; replay < 2; ++replay) {
      require_success(cudaGraphLaunch(executable, captured));
      arrays_[0].check(right_);
    }
    require_success(cudaGraphExecDestroy(executable));
    require_success(cudaGraphDestroy(graph));
  }

 private:
  std::size_t stated_scratch(const tuning* tuned) const {
    scatter_job question = arrays_[0].job(old_, tuned);
    question.out = nullptr;
    require_success(call_.run(question));
    return question.scratch_bytes;
  }

  static device_bytes give_scratch(scatter_job& work, std::size_t bytes) {
    device_bytes scratch(bytes, 1);
    scratch.restore();
    work.scratch = scratch.data();
    work.scratch_bytes = bytes;
    return scratch;
  }

  /// Fails if a byte around it has changed.
  static void require_intact(const device_bytes& scratch) { scratch.download<unsigned char>(); }

  scatter_call call_;
  old_value old_;
  const scatter_oracle& right_;
  loaded arrays_[2];
};

void check_scatter(const test_case& table, bool) {
  const scatter_subject subject{table, calls().at(table.name)};
  const std::vector<way> ways = scatter_ways(subject.call.methods);
  std::optional<folder> folds;
  if (subject.call.folds != nullptr) folds.emplace(*subject.call.folds, true);
  // The name seeds the draws, so that variants which share kernels make different checks.
  const std::string name = table.name;
  std::seed_seq seed(name.begin(), name.end());
  random_bits random(seed);
  const auto one_in = [&, period = sampling_period()](std::size_t times) {
    return random() % (times * period) == 0;
  };
  const std::pair<old_value, const char*> olds[] = {{old_value::included, "included"},
                                                    {old_value::replaced, "replaced"},
                                                    {old_value::ignored, "ignored"}};
  for (const scatter_load& load :
       folds ? fold_loads(subject.call, *folds) : scatter_loads(subject)) {
    INFO("load: " << load.name);
    for (const auto& [old, old_name] : olds) {
      INFO("initial: " << old_name);
      std::unique_ptr<scatter_oracle> right;
      if (folds) right = std::make_unique<scatter_fold>(*folds, load, old);
      if (!folds) right = std::make_unique<scatter_reference>(subject, load, old);
      load_check check(subject, load, old, *right);
      // Plans are built only for a check that the sample has.
      const auto try_one = [&](const tuning* tuned, std::size_t rarity, bool needs_plans = false) {
        const auto ready = [&]() -> const load_check& {
          if (std::exchange(needs_plans, false)) check.make_plans(tuned);
          return check;
        };
        const std::size_t sixteenths[] = {0, 1, 3, 8, 15, 64};
        if (one_in(1)) ready().run(tuned, random() % 2 == 0);
        if (one_in(rarity)) ready().run_with_scratch(tuned, sixteenths[random() % 6]);
        if (one_in(2 * rarity)) ready().run_on_streams(tuned);
        if (one_in(2 * rarity)) ready().run_in_graph(tuned);
      };
      try_one(nullptr, 2);
      for (const way& each : ways) {
        // Every way serves every load, but not under all limits.
        auto limits =
            static_cast<unsigned int>(random() % 4 == 0 ? 0 : random() % (1 << cramping_bits));
        while (!check.is_served(cramped(each.tuned, limits, table.cell_size)) && limits != 0) {
          limits &= limits - 1;
        }
        INFO("way: " << each.name << ", cramped by " << limits);
        const tuning tuned = cramped(each.tuned, limits, table.cell_size);
        try_one(&tuned, 16);
      }
      for (int round = 0; round < 3; ++round) {
        const auto limits = static_cast<unsigned int>(random() % (1 << cramping_bits));
        const tuning tuned = cramped({}, limits, table.cell_size);
        const tuning* const own = round == 0 ? nullptr : &tuned;
        INFO("by a plan" << (own != nullptr ? ", cramped by " + std::to_string(limits) : ""));
        try_one(own, 2, true);
      }
    }
  }
}

}  // namespace

bool add_scatter_case(test_case subject, scatter_call call, const char* file, int line) {
  calls()[subject.name] = call;
  if (call.run == nullptr) subject.device_can = [] { return false; };
  return add_case(subject, check_scatter, file, line);
}

}  // namespace cusmith::testing
