// What scatter's hand-written tests share.
#pragma once

#include <cusmith/api/scatter/scatter.cuh>
#include <random>
#include <vector>

#include "harness/cases.hpp"
#include "harness/device_memory.hpp"
#include "harness/scatter_ways.hpp"

#define EXPECT(...) expect_on_host((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define SUCCEEDS(...) EXPECT((__VA_ARGS__) == cudaSuccess)
#define SCATTER_TEST(name)                                                           \
  void CUSMITH_TEST_LOCAL(check_)(const test_case&, bool);                           \
  CUSMITH_TEST_ADD(CUSMITH_TEST_LOCAL(check_), {name, "", "", 0, nullptr, nullptr}); \
  void CUSMITH_TEST_LOCAL(check_)(const test_case&, bool)

namespace cusmith::testing {

using detail::size_t;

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

  /// Reads it, and leaves zeros.
  std::vector<T> take() const {
    std::vector<T> all = read();
    SUCCEEDS(cudaMemset(data(), 0, count_ * sizeof(T)));
    return all;
  }

 private:
  size_t count_;
  device_memory memory_;
};

template <class T, class Function>
std::vector<T> tabulate(size_t count, Function element) {
  std::vector<T> all(count);
  for (size_t i = 0; i < count; ++i) all[i] = static_cast<T>(element(i));
  return all;
}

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

/// Static, as each source file has its own `call`.
template <class Op, class T, class Values = void>
static detail::scattering::call<Op, T, Values> forced(const tuning& tuned, size_t cells,
                                                      size_t count,
                                                      const scatter_options& options = {}) {
  return detail::scattering::call<Op, T, Values>(
      detail::scattering::arguments_of(cells, count, options), tuned);
}

/// Calls `run(tuning)`, which gives a scatter's status, and then `check()`, for each way.
template <class Op, class Run, class Check>
void for_each_way(Run run, Check check) {
  const bool exact = detail::is_same<Op, op::exact_sum>;
  for (const way& each : scatter_ways(exact ? method_set::of_exact_sums : method_set::all)) {
    expect_on_host(run(each.tuned) == cudaSuccess, each.name, __FILE__, __LINE__);
    expect_on_host(check(), each.name, __FILE__, __LINE__);
  }
}

/// Indices that are skewed, sorted, random and so on in turn, with terms whose sums are exact.
struct changing_load {
  changing_load(size_t cells, size_t count) : indices(count), terms(count), sums(cells) {
    std::minstd_rand random;
    for (size_t i = 0; i < count; ++i) {
      const size_t phase = i / (count / 11);
      const size_t drawn = random();
      const size_t skewed = (drawn / 32 % 65536 >> drawn % 17) * 31 + phase;
      const size_t kinds[] = {skewed, i / 20, skewed, drawn, drawn % 2 == 0 ? phase : drawn, i};
      indices[i] = static_cast<int>(kinds[phase % 6] % cells);
      terms[i] = static_cast<float>(random() % 3) - 1;
      sums[indices[i]] += terms[i];
    }
  }

  std::vector<int> indices;
  std::vector<float> terms;
  std::vector<float> sums;
};

/// 2^60, 1 and -2^60 in turn: any rounding on the way loses the ones.
template <class T>
struct cancelling {
  __device__ T operator[](std::ptrdiff_t i) const {
    return i % 3 == 1 ? T(1) : i % 3 == 0 ? T(0x1p60) : T(-0x1p60);
  }
};

}  // namespace cusmith::testing
